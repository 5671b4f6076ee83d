// Finds the line of the program that a stand-in's kernel exists for, such as a call of thrust::sort.
#pragma once

#include <clang/AST/Decl.h>

#include <map>
#include <optional>

#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

class StandInCallers {
public:
    StandInCallers(clang::ASTContext& context, const SourceIndex& index) : context_(context), index_(index) {}

    /// The place in the program's own code that leads to `function`; else the function's own place.
    clang::SourceLocation cause_of(const clang::FunctionDecl& function);

    struct Mention {
        /// Null outside any function.
        const clang::Decl* inside = nullptr;
        clang::SourceLocation where;
    };
    using Mentions = std::multimap<const clang::Decl*, Mention>;

private:
    clang::ASTContext& context_;
    const SourceIndex& index_;
    std::optional<Mentions> mentions_;
};

}  // namespace cu2cl::frontend
