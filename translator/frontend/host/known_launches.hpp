// The blocks and the dynamic shared memory of launches, where the source has constants for them.
#pragma once

#include <clang/AST/ASTContext.h>

#include <map>

#include "frontend/source/source_index.hpp"
#include "ir/ir.hpp"

namespace cu2cl::frontend {

/// By Kernel::host_name and host_signature. It leaves out a kernel that may be launched in some way that it cannot see.
std::map<std::string, ir::KnownLaunches> known_launches_in(clang::ASTContext& context, const SourceIndex& index);

}  // namespace cu2cl::frontend
