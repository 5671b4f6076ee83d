// Adds the tokens that Clang needs and nvcc does not. The text of the files stays as it is.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <optional>

namespace cu2cl::frontend {

class NvccTokens {
public:
    explicit NvccTokens(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

    /// Takes each token on its way to the parser.
    void adjust(clang::Token& token);

private:
    /// `k<<<{2, 3}, 64>>>` becomes `k<<<dim3{2, 3}, 64>>>`.
    void name_braces_after(const clang::Token& token);
    /// In an asm statement, `%laneid` becomes `%%laneid`.
    void escape_registers(clang::Token& text);

    clang::Preprocessor& preprocessor_;
    clang::tok::TokenKind previous_ = clang::tok::unknown;
    int open_brackets_ = 0;
    /// Inside `<<<` and `>>>`, the brackets that were open before.
    std::optional<int> launch_;
    bool is_in_asm_ = false;
};

}  // namespace cu2cl::frontend
