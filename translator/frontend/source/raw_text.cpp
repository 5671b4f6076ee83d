#include "frontend/source/raw_text.hpp"

#include <clang/Lex/Lexer.h>

namespace cu2cl::frontend {
namespace {

/// Just after the line break that ends the directive whose last token or comment ends at `offset`.
unsigned end_of_line(const std::string& text, std::size_t offset) {
    const std::size_t stop = text.find_first_not_of(" \t\r\f\v", offset);
    if (stop == std::string::npos) return static_cast<unsigned>(text.size());
    if (text[stop] != '\\') return static_cast<unsigned>(stop + 1);
    const std::size_t joint = text.find('\n', stop);
    return joint == std::string::npos ? static_cast<unsigned>(text.size()) : end_of_line(text, joint + 1);
}

}  // namespace

RawText read_raw_text(const std::string& text) {
    clang::LangOptions language;
    language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = 1;
    language.LineComment = language.RawStringLiterals = 1;
    clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
    lexer.SetCommentRetentionState(true);

    RawText raw;
    bool is_in_directive = false;
    bool is_first_in_line = true;
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
        const auto end = static_cast<unsigned>(lexer.getBufferLocation() - text.data());
        const Span span{end - token.getLength(), end};
        is_first_in_line |= token.isAtStartOfLine();
        is_in_directive &= !token.isAtStartOfLine();
        if (token.isNot(clang::tok::comment)) {
            if (is_in_directive) {
                raw.directives.back().tokens.push_back(text.substr(span.begin, token.getLength()));
            } else if (is_first_in_line && token.is(clang::tok::hash)) {
                is_in_directive = true;
                raw.directives.push_back({span, {}});
            } else {
                raw.code.push_back(span);
            }
            is_first_in_line = false;
        }
        if (is_in_directive) raw.directives.back().span.end = end;
    }
    for (Directive& directive : raw.directives) directive.span.end = end_of_line(text, directive.span.end);
    return raw;
}

}  // namespace cu2cl::frontend
