// Finds the line of the program that a stand-in's kernel exists for, such as a call of thrust::sort.
#pragma once

#include <clang/AST/Decl.h>

#include <map>
#include <optional>
#include <string>

#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

class StandInCallers {
public:
    StandInCallers(clang::ASTContext& context, const SourceIndex& index) : context_(context), index_(index) {}

    /// The place in the program's own code that leads to `function`; else the function's own place.
    clang::SourceLocation cause_of(const clang::FunctionDecl& function);
    bool is_reached(const clang::FunctionDecl& function) { return entry_to(function).has_value(); }
    /// For a stand-in's kernel: the algorithm that the program calls, the step, and the program's functor or the type
    /// of its items, as in `sort_count_digits_int` and `transform_Saxpy`.
    std::optional<std::string> name_of(const clang::FunctionDecl& kernel);

    struct Mention {
        /// Null outside any function.
        const clang::Decl* inside = nullptr;
        clang::SourceLocation where;
    };
    using Mentions = std::multimap<const clang::Decl*, Mention>;

private:
    /// The function that the program's own code names on its way to another, and where.
    struct Entry {
        const clang::FunctionDecl* function = nullptr;
        clang::SourceLocation where;
    };
    std::optional<Entry> entry_to(const clang::FunctionDecl& function);

    clang::ASTContext& context_;
    const SourceIndex& index_;
    std::optional<Mentions> mentions_;
};

}  // namespace cu2cl::frontend
