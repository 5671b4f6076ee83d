// How generated host code names kernels and types, at the end of a file.
//
// A lambda's type has no name. It is spelt as a tag, `cu2cl::Lambda<place, arguments of the enclosing templates...>`,
// and a kernel that is instantiated with one as `cu2cl::Instance<place, its arguments...>`. See cu2cl/lambdas.hpp.
#pragma once

#include <clang/AST/DeclCXX.h>

#include <optional>
#include <string>
#include <vector>

namespace cu2cl::frontend {

/// Qualified, without template arguments.
std::string cuda_name_of(const clang::NamedDecl& declaration);
/// An expression that names it; for a kernel that takes a lambda, its tag.
std::string host_name_of(const clang::NamedDecl& declaration);
std::string host_name_of(clang::QualType type, const clang::ASTContext& context);
/// The function type: `void(float*, int)`.
std::string signature_of(const clang::FunctionDecl& kernel);

/// The classes and enums that a type is made of, through pointers and template arguments.
std::vector<const clang::TagDecl*> tags_in(clang::QualType type);
/// The same for a function's template arguments.
std::vector<const clang::TagDecl*> tags_in(const clang::FunctionDecl& instance);
bool is_closure(const clang::TagDecl* tag);
bool takes_lambda(const clang::FunctionDecl& kernel);

/// The tag of a closure or a kernel as code inside it spells it, with its template parameters. Unset if one of these
/// has no name, or is a template.
std::optional<std::string> own_tag_of(const clang::Decl& instance);

}  // namespace cu2cl::frontend
