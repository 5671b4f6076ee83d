// Refuses a file that passes one of the limits in support/limits.hpp, before Clang has spent minutes on it.
#pragma once

#include <vector>

#include "frontend/source/source_index.hpp"

namespace clang {
class Token;
}

namespace cu2cl::frontend {

/// Ends the process with a message at the first limit that is passed. It must live as long as tokens are read.
class SizeWatch {
public:
    SizeWatch(clang::Preprocessor& preprocessor, SourceIndex& index);

    void count_token(const clang::Token& token);
    void count_expansion(clang::SourceLocation where);
    void count_instance(clang::SourceLocation where);

private:
    [[noreturn]] void refuse(clang::SourceLocation where, const char* subject, unsigned limit, const char* things,
                             const char* way_out);

    SourceIndex& index_;
    unsigned tokens_ = 0;
    unsigned expansions_ = 0;
    unsigned instances_ = 0;
    /// Those in a row inside the innermost bracket, and as they stood at each bracket that is still open.
    unsigned operators_ = 0;
    std::vector<unsigned> outer_operators_;
};

}  // namespace cu2cl::frontend
