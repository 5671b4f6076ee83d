// Errors, and the small pieces of reading and writing text that the whole library shares.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cu2cl::verify {

std::string apply_format(fmt::string_view format, fmt::format_args values);

/// fmt::format. Going through apply_format compiles fmt's machinery once, which halves the library's build time.
template <class... Values>
std::string formatted(fmt::format_string<Values...> format, Values&&... values) {
    return apply_format(format, fmt::make_format_args(values...));
}

/// Throws a sentence for the user.
template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw std::runtime_error(formatted(format, std::forward<Values>(values)...));
}

/// The whole text must be the number.
std::optional<std::uint64_t> parse_count(std::string_view text, int base = 10);
std::optional<double> parse_real(std::string_view text);

/// Splits at any of `separators` and trims blanks; empty pieces are dropped.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
inline std::string listed(const std::set<std::string>& names) { return join({names.begin(), names.end()}, ", "); }
std::string lower_case(std::string text);

/// "307,200"
std::string grouped(std::uint64_t count);
/// "1 frame", "2 frames"; `plural` is needed where an "s" does not make it.
std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural = {});

/// Replaces control characters, so that a name from a file cannot drive the terminal.
std::string printable(std::string text);

/// Orders "frame2" before "frame10".
bool natural_less(std::string_view left, std::string_view right);

}  // namespace cu2cl::verify
