// Rewrites the choices that a mask cannot follow, those inside expressions and switches, as if statements.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Whether the operands after the first are evaluated later, or not at all: `&&`, `||`, `?:` and the comma.
bool is_sequenced(const ir::Expr& expr);

/// The statements that evaluate such an expression, which is left to name their `result`. That is null for a comma or
/// a void expression.
ir::Block split_expression(ir::Expr& expr, ir::Variable* result);

/// Not if it has a break or a label inside another statement, a goto, or a variable that several cases share.
bool can_split_switch(const ir::Stmt& stmt);

ir::Block split_switch(ir::Stmt stmt, ir::Variable* selector, ir::Variable* running);

}  // namespace cu2cl::passes
