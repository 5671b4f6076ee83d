// Records what only the preprocessor sees: includes, inactive branches, and uses of CUDA's macros.
#pragma once

#include "frontend/source/source_index.hpp"

namespace cu2cl::frontend {

/// Branches that were not taken, and that have a kernel or a launch: where the first is, by file and offset.
using SkippedCode = std::map<std::pair<std::string, unsigned>, Location>;

/// All the arguments must outlive the parse.
void watch_preprocessor(clang::Preprocessor& preprocessor, SourceIndex& index, HostSites& sites, SkippedCode& skipped);

}  // namespace cu2cl::frontend
