#include "support/text.hpp"

#include <algorithm>
#include <charconv>

namespace cu2cl::verify {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes the leading digits from `text`, and returns them without their leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

template <class Number, class... Base>
std::optional<Number> parse(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    return value;
}

}  // namespace

std::string apply_format(fmt::string_view format, fmt::format_args values) { return fmt::vformat(format, values); }

std::optional<std::uint64_t> parse_count(std::string_view text, int base) { return parse<std::uint64_t>(text, base); }

std::optional<double> parse_real(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    return parse<double>(text);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> pieces;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_of(separators));
        text.remove_prefix(std::min(piece.size() + 1, text.size()));
        const std::size_t first = piece.find_first_not_of(" \t\r");
        if (first != std::string_view::npos) {
            pieces.emplace_back(piece.substr(first, piece.find_last_not_of(" \t\r") - first + 1));
        }
    }
    return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data()) text += separator;
        text += piece;
    }
    return text;
}

std::string lower_case(std::string text) {
    for (char& c : text) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return text;
}

std::string grouped(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural) {
    if (count != 1 && !plural.empty()) return formatted("{} {}", grouped(count), plural);
    return formatted("{} {}{}", grouped(count), singular, count == 1 ? "" : "s");
}

std::string printable(std::string text) {
    for (char& c : text) {
        if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') || c == '\x7f') c = '?';
    }
    return text;
}

bool natural_less(std::string_view left, std::string_view right) {
    std::string_view a = left;
    std::string_view b = right;
    while (!a.empty() && !b.empty()) {
        if (is_digit(a.front()) && is_digit(b.front())) {
            const std::string_view x = take_number(a);
            const std::string_view y = take_number(b);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (a.front() != b.front()) {
            return a.front() < b.front();
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? left < right : a.empty();
}

}  // namespace cu2cl::verify
