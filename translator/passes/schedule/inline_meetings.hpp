// A body can be cut only at meetings that are statements of its own.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Inlines the calls that wait, and makes each meeting a statement or a whole initialiser. Switches round meetings
/// become if statements where that is simple. Nothing if the body would grow too large to compile.
std::optional<ir::Block> inline_meetings(ir::Module& module, ir::Block body);

}  // namespace cu2cl::passes
