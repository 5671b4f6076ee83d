#include "host/edits.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::host {

Edited apply_edits(const std::string& text, std::vector<Edit> edits) {
    // At one place, insertions come first, and then the edit that covers most.
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) {
        return std::tuple(edit.span.begin, edit.span.end != edit.span.begin, -static_cast<long>(edit.span.end));
    });
    const bool has_crlf = text.find("\r\n") != std::string::npos;
    Edited out;
    const auto append = [&](std::string_view part, unsigned origin, bool is_original) {
        for (std::size_t at = 0; at < part.size(); at = std::min(part.find('\n', at), part.size()) + 1) {
            if (at > 0 || out.text.empty() || out.text.back() == '\n')
                out.origins.push_back(is_original ? origin + static_cast<unsigned>(at) : origin);
        }
        out.text += part;
    };
    unsigned done = 0;
    for (const Edit& edit : edits) {
        const bool extends_removal = edit.replacement.empty() && edit.span.end > done;
        if (edit.span.begin < done && !extends_removal) continue;
        if (edit.span.begin > done) append(std::string_view(text).substr(done, edit.span.begin - done), done, true);
        append(has_crlf ? replace_all(edit.replacement, "\n", "\r\n") : edit.replacement, edit.span.begin, false);
        done = edit.span.end;
    }
    append(std::string_view(text).substr(done), done, true);
    return out;
}

Edit removal(const std::string& text, frontend::Span span) {
    const auto skip = [&](std::size_t from, const char* characters) {
        return static_cast<unsigned>(std::min(text.find_first_not_of(characters, from), text.size()));
    };
    const auto line_begin = static_cast<unsigned>(span.begin == 0 ? 0 : text.rfind('\n', span.begin - 1) + 1);
    const unsigned line_end = skip(span.end, " \t\r");
    if (skip(line_begin, " \t") < span.begin || line_end == text.size() || text[line_end] != '\n') {
        return {{span.begin, skip(span.end, " \t")}, {}};
    }
    // Inside a macro, the line ends the definition.
    if (std::string_view(text).substr(0, line_begin).ends_with("\\\n") ||
        std::string_view(text).substr(0, line_begin).ends_with("\\\r\n")) {
        return {span, {}};
    }
    const unsigned next_end = skip(line_end + 1, " \t\r");
    const bool is_followed_by_blank = next_end < text.size() && text[next_end] == '\n';
    const std::string_view before = std::string_view(text).substr(0, line_begin);
    const bool follows_blank = before.empty() || before.ends_with("\n\n") || before.ends_with("\n\r\n");
    return {{line_begin, is_followed_by_blank && follows_blank ? next_end + 1 : line_end + 1}, {}};
}

}  // namespace cu2cl::host
