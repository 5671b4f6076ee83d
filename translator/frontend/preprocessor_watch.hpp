// Records what only the preprocessor sees: includes, inactive branches, and uses of CUDA's macros.
#pragma once

#include "frontend/source_index.hpp"

namespace cu2cl::frontend {

/// All the arguments must outlive the parse.
void watch_preprocessor(clang::Preprocessor& preprocessor, SourceIndex& index, HostSites& sites, Diagnostics& refusals);

}  // namespace cu2cl::frontend
