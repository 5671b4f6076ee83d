// A library that -isystem names is not copied into a port, so a later build may find other headers. This notes what the
// kernels have taken from it.
#pragma once

#include "frontend/frontend.hpp"
#include "frontend/host/macro_dependence.hpp"
#include "frontend/source/source_index.hpp"

namespace clang {
class ASTContext;
}

namespace cu2cl::frontend {

/// `dependence` has read the program's files. Call at the end of the host's parse.
MacroUses uses_with_libraries(MacroDependence& dependence, const clang::ASTContext& context, const SourceIndex& index,
                              const ParseOptions& options);

}  // namespace cu2cl::frontend
