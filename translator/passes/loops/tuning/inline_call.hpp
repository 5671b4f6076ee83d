// Helpers such as `clamp(x, 0, width - 1)` hide the tests for a border.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// The value of a call as one expression, if the callee is small, has no loop and changes only its own variables.
std::optional<ir::Expr> inline_call(const ir::Expr& call);

}  // namespace cu2cl::passes
