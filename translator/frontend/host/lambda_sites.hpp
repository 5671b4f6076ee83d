// Lambdas in host code that run on the device.
#pragma once

#include <clang/AST/ExprCXX.h>

#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

/// Records what a full port must change in one instance of a lambda. `reaches_kernel` if a kernel has its type.
void note_lambda(const clang::LambdaExpr& lambda, bool reaches_kernel, SourceIndex& index, HostSites& sites,
                 Diagnostics& refusals);

/// The statement by which the host's stub of a kernel tells the runtime which instance it is; empty if it cannot.
std::string identification_of(const clang::FunctionDecl& kernel);

}  // namespace cu2cl::frontend
