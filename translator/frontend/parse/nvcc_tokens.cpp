#include "frontend/parse/nvcc_tokens.hpp"

#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace cu2cl::frontend {

void NvccTokens::adjust(clang::Token& token) {
    using namespace clang::tok;
    const TokenKind previous = std::exchange(previous_, token.getKind());
    switch (token.getKind()) {
    case l_paren:
    case l_square:
    case l_brace: ++open_brackets_; return;
    case r_paren:
    case r_square:
    case r_brace: --open_brackets_; return;
    case lesslessless:
        if (previous == kw_operator) return;
        launch_ = open_brackets_;
        return name_braces_after(token);
    case comma:
        if (launch_ == open_brackets_) name_braces_after(token);
        return;
    case greatergreatergreater:
    case semi:
        if (launch_ == open_brackets_) launch_.reset();
        is_in_asm_ = false;
        return;
    case kw_asm: is_in_asm_ = true; return;
    case clang::tok::string_literal:
        if (is_in_asm_) escape_registers(token);
        return;
    default: return;
    }
}

void NvccTokens::name_braces_after(const clang::Token& token) {
    const clang::SourceManager& manager = preprocessor_.getSourceManager();
    std::optional<clang::Token> next =
        clang::Lexer::findNextToken(manager.getSpellingLoc(token.getLocation()), manager, preprocessor_.getLangOpts());
    if (next && next->is(clang::tok::raw_identifier)) {
        const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.LookUpIdentifierInfo(*next));
        if (macro && macro->getNumTokens() > 0) next = macro->getReplacementToken(0);
    }
    if (!next || next->isNot(clang::tok::l_brace)) return;

    auto name = std::make_unique<clang::Token[]>(1);  // NOLINT(modernize-avoid-c-arrays): as Clang takes it
    name[0].startToken();
    name[0].setKind(clang::tok::identifier);
    name[0].setIdentifierInfo(preprocessor_.getIdentifierInfo("dim3"));
    name[0].setLocation(token.getLocation());
    name[0].setLength(token.getLength());
    preprocessor_.EnterTokenStream(std::move(name), 1, true, false);
}

void NvccTokens::escape_registers(clang::Token& text) {
    const std::string written = preprocessor_.getSpelling(text);
    std::string escaped;
    for (std::size_t at = 0; at < written.size(); ++at) {
        escaped += written[at];
        if (written[at] != '%') continue;
        // The closing quote ends every name.
        const char next = written[at + 1];
        if (next == '%') ++at;
        if (next == '%' || next == '_' || llvm::isAlpha(next)) escaped += '%';
    }
    if (escaped != written) preprocessor_.CreateString(escaped, text, text.getLocation(), text.getLocation());
}

}  // namespace cu2cl::frontend
