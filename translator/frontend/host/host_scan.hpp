// Finds, in the host's AST, the launches, the device code, and the uses of CUDA's API.
#pragma once

#include "frontend/source/source_index.hpp"

namespace clang {
class ASTContext;
}

namespace cu2cl::frontend {

/// A hybrid port leaves device code where it is, so it is only looked for if `is_full_port`.
void scan_host_code(clang::ASTContext& context, SourceIndex& index, bool is_full_port, HostSites& sites,
                    Diagnostics& refusals);

}  // namespace cu2cl::frontend
