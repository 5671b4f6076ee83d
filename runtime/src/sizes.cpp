#include <cu2cl/internal/error.hpp>
#include <cu2cl/internal/messages.hpp>
#include <cu2cl/internal/sizes.hpp>

#include <algorithm>
#include <charconv>
#include <string>

namespace cu2cl::runtime {

std::uint64_t parse_size(std::string_view text, std::string_view setting) {
    const std::string_view trimmed = trim(text);
    const std::string_view digits = trimmed.substr(0, trimmed.find_first_not_of("0123456789."));
    std::string unit(trim(trimmed.substr(digits.size())));
    std::ranges::transform(unit, unit.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });

    double bytes = 0;
    const auto [end, status] = std::from_chars(digits.begin(), digits.end(), bytes);
    const std::string given = std::string(setting) + " is '" + std::string(text) + "', which is ";
    if (status == std::errc() && end == digits.end()) {
        for (const std::string prefix : {"", "k", "m", "g", "t"}) {
            if (unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib")) {
                if (bytes >= 0x1p63) throw SetupError(cu2clErrorInvalidValue, given + "too large");
                return static_cast<std::uint64_t>(bytes);
            }
            bytes *= 1024;
        }
    }
    throw SetupError(cu2clErrorInvalidValue, given + "no size; write 65536, 500M or 1.5G");
}

}  // namespace cu2cl::runtime
