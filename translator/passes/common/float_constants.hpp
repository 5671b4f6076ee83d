// Constant expressions of floating type, and the floats that stand for them.
#pragma once

#include <optional>

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// The value of a number that is made of literals, named constants, casts and the four operations. Never NaN.
std::optional<double> real_value(const ir::Expr& expr);

/// The float nearest to an expression that has a real_value(), with the user's names and digits where they give that.
ir::Expr nearest_float(ir::Module& module, const ir::Expr& constant);

/// The same as one literal, with the expression in a comment if that has names.
ir::Expr folded_float(const ir::Expr& constant);

/// Whether a driver would fuse it with a sum that it stands in.
bool is_product(const ir::Expr& expr);

}  // namespace cu2cl::passes
