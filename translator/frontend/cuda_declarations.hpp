// Questions about CUDA declarations that the host and the device side must answer alike.
#pragma once

#include <clang/AST/Decl.h>

#include <string>

namespace cu2cl::frontend {

bool is_kernel(const clang::FunctionDecl& function);
/// Marked __device__ by the user, and not __host__.
bool is_device_only(const clang::FunctionDecl& function);
/// Marked __device__ or __constant__ by the user; Clang also marks constexpr variables.
bool is_symbol(const clang::VarDecl& variable);

/// Qualified, without template arguments.
std::string cuda_name_of(const clang::NamedDecl& declaration);
/// An expression that names it at the end of the file.
std::string host_name_of(const clang::NamedDecl& declaration);
/// The function type: `void(float*, int)`.
std::string signature_of(const clang::FunctionDecl& kernel);

}  // namespace cu2cl::frontend
