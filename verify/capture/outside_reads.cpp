#include "capture/outside_reads.hpp"

#include <algorithm>

namespace cu2cl::verify {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool ends_line(char c) { return c == '\n' || c == '\r'; }

/// Clang also skips nulls, and the spaces of Unicode.
bool is_blank(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return !ends_line(c) && (byte <= ' ' || byte > '~');
}

/// A backslash joins lines anywhere, even inside a word.
std::string with_lines_joined(std::string_view source) {
    std::string joined;
    for (std::size_t at = 0; at < source.size(); ++at) {
        const std::size_t end = source[at] == '\\' ? source.find_first_not_of(" \t\f\v", at + 1) : npos;
        if (end == npos || !ends_line(source[end])) {
            joined += source[at];
            continue;
        }
        const bool is_pair = end + 1 < source.size() && ends_line(source[end + 1]) && source[end + 1] != source[end];
        at = is_pair ? end + 1 : end;
    }
    return joined;
}

/// `rest` follows a `#`. What could hide the directive's name counts too: a comment, or a space spelt with a backslash.
bool opens_file(std::string_view rest) {
    rest.remove_prefix(std::ranges::find_if_not(rest, is_blank) - rest.begin());
    const auto starts = [&](std::string_view word) { return rest.starts_with(word); };
    return std::ranges::any_of(std::initializer_list{"include", "import", "embed", "__include", "/*", "\\"}, starts);
}

}  // namespace

std::optional<std::string> line_that_reads_a_file(std::string_view source) {
    const std::string joined = with_lines_joined(source);
    const auto line_at = [&](std::size_t at) {
        constexpr std::size_t shown = 60;
        const std::string start = joined.substr(at, shown);
        return start.substr(0, start.find_first_of("\r\n"));
    };
    // Whether the trigraph joins lines depends on the compiler.
    for (const char* word : {"?\?/", "__has_include", "__has_embed", ".incbin"}) {
        if (const std::size_t at = joined.find(word); at != npos) return line_at(at);
    }
    // After a comment's start or a quote, a line can have a directive only where a comment ends.
    bool may_be_directive = true;
    for (std::size_t at = 0; at < joined.size(); ++at) {
        const std::string_view rest = std::string_view(joined).substr(at);
        if (ends_line(rest[0]) || (at > 0 && joined.compare(at - 1, 2, "*/") == 0)) {
            may_be_directive = true;
        } else if (rest[0] == '/' || rest[0] == '*' || rest[0] == '"') {
            may_be_directive = false;
        }
        for (const std::string_view mark : {"#", "%:", "?\?="}) {
            if (may_be_directive && rest.starts_with(mark) && opens_file(rest.substr(mark.size()))) return line_at(at);
        }
    }
    return {};
}

}  // namespace cu2cl::verify
