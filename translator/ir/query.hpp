// Questions about expressions that several passes ask.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::ir {

bool is_comparison(Op op);
/// `++` or `--`.
bool is_step(const Expr& expr);
/// An assignment, `++` or `--`, whose target is its first operand.
bool is_write(const Expr& expr);
/// An lvalue.
bool is_place(const Expr& expr);
bool is_null(const Expr& expr);
/// A call counts, whatever its callee does.
bool has_side_effects(const Expr& expr);
/// Whether OpenCL C accepts it as an array bound, a case label or a program-scope initialiser.
bool is_constant_expression(const Expr& expr);
/// The value of a small integer expression of literals, constants and sizes.
std::optional<std::int64_t> constant_value(const Expr& expr);
bool same_expression(const Expr& a, const Expr& b);

const Expr& without_parens(const Expr& expr);
/// Also without the casts that are not printed.
const Expr& as_printed(const Expr& expr);

/// The variable that a place is, or is a member or element of; null if it is reached through a pointer.
Variable* root_variable(const Expr& place);
/// The pointer through which a place is reached; null if it lies in a variable or a temporary.
const Expr* root_pointer(const Expr& place);

Space space_of(Storage storage);
/// Unknown until address spaces are inferred, for a place that is reached through a pointer.
Space space_of_place(const Expr& place);

}  // namespace cu2cl::ir
