#include "base/sizes.hpp"

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace cu2cl {

std::uint64_t parse_size(std::string_view text, std::string_view setting) {
    const std::string_view trimmed = trim(text);
    const std::string_view digits = trimmed.substr(0, trimmed.find_first_not_of("0123456789."));
    const std::string unit = lower_case(std::string(trim(trimmed.substr(digits.size()))));
    if (std::optional<double> bytes = parse_real(digits)) {
        for (const std::string prefix : {"", "k", "m", "g", "t"}) {
            if (unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib")) {
                if (*bytes >= 0x1p63) fail("{} is '{}', which is too large", setting, text);
                return static_cast<std::uint64_t>(*bytes);
            }
            *bytes *= 1024;
        }
    }
    fail("{} is '{}', which is no size; write 65536, 500M or 1.5G", setting, text);
}

}  // namespace cu2cl
