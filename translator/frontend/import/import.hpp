// Turns the device's AST into the kernel IR.
#pragma once

#include "frontend/frontend.hpp"
#include "frontend/source/source_index.hpp"

namespace clang {
class ASTContext;
}

namespace cu2cl::frontend {

/// Every kernel of the file, imported or not.
struct ImportedKernels {
    std::set<std::string> cuda_names;
    /// Kernel::host_name and host_signature.
    std::set<std::string> identities;
    std::vector<RefusedKernel> refused;
    Linkage linkage;
};

/// A kernel that is refused is left out, and does not stop the others.
ImportedKernels import_module(clang::ASTContext& context, SourceIndex& index, const ParseOptions& options,
                              ir::Module& module, Diagnostics& refusals);

}  // namespace cu2cl::frontend
