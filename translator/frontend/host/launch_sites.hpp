// Finds where a launch is spelt. One spelling in a macro or a template may serve many kernels.
#pragma once

#include "frontend/source/source_index.hpp"

namespace clang {
class CUDAKernelCallExpr;
}

namespace cu2cl::frontend {

void note_launch(const clang::CUDAKernelCallExpr& call, SourceIndex& index, HostSites& sites, Diagnostics& refusals);

}  // namespace cu2cl::frontend
