#include "frames/numerals.hpp"

#include <algorithm>
#include <array>

#include "base/numbers.hpp"

namespace cu2cl::verify {
namespace {

/// Whether `mark` stands between every three digits, as in 1,234,567.
bool is_grouped(std::string_view digits, char mark) {
    if (digits.size() % 4 == 0 || digits.starts_with('0')) return false;
    for (std::size_t i = 0; i < digits.size(); ++i) {
        if ((digits[i] == mark) != ((digits.size() - i) % 4 == 0)) return false;
    }
    return true;
}

}  // namespace

std::optional<std::string> plain_numeral(std::string_view cell, char decimal_mark) {
    constexpr std::string_view minus_sign = "\u2212";
    std::string text(cell);
    if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
    if (text.starts_with('+')) text.erase(0, 1);
    const std::size_t start = text.starts_with('-') ? 1 : 0;

    const char group_mark = decimal_mark == '.' ? ',' : '.';
    for (const std::string_view other_mark : {"\u00A0", "\u202F", "\u2019", "'"}) {
        for (std::size_t at = text.find(other_mark); at != std::string::npos; at = text.find(other_mark))
            text.replace(at, other_mark.size(), 1, group_mark);
    }
    if (const std::size_t last = text.rfind(group_mark); last != std::string::npos) {
        const std::size_t end = std::min(text.find(decimal_mark), text.size());
        if (last > end || !is_grouped(std::string_view(text).substr(start, end - start), group_mark)) return {};
        std::erase(text, group_mark);
    }
    std::ranges::replace(text, decimal_mark, '.');
    // Fortran's exponent.
    if (const std::size_t letter = text.find('D'); letter != std::string::npos && text.find('.') < letter)
        text[letter] = 'e';
    if (!parse_real(text)) return {};
    return text;
}

bool is_numeral(std::string_view cell) { return plain_numeral(cell, '.') || plain_numeral(cell, ','); }

bool is_missing(std::string_view cell) {
    constexpr std::array<std::string_view, 10> words{"",     "NA",   "N/A",  "n/a",   "#N/A",
                                                     "NULL", "null", "None", "#NUM!", "#DIV/0!"};
    return std::ranges::count(words, cell) != 0;
}

}  // namespace cu2cl::verify
