// The GPU shifts all bits out when the count reaches the width, and programs count on it: `(1u << n) - 1` is their mask
// of n lanes. OpenCL takes the count modulo the width. So a shift stays an operator only if its count is known to fit.
//
//     mask = (1u << n) - 1;    ->    mask = cu2cl_shift_left_uint(1u, n) - 1;
//     bit = 1u << lane % 32;   ->    the same
#include "analysis/ranges.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;

void clamp(Expr& expr, const analysis::Ranges& ranges) {
    if (expr.is(Expr::Kind::Paren) && expr[0].builtin) expr = Expr(std::move(expr[0]));
    if ((expr.op != Op::ShiftLeft && expr.op != Op::ShiftRight) || ir::is_constant_expression(expr)) return;
    const ir::TypeRef promoted = ir::scalar_type(size_of(*expr.type) < 4 ? ir::Scalar::Int : expr.type->scalar);
    if (ranges.of(expr[1]).lies_in({0, 8 * static_cast<analysis::Range::Bound>(size_of(*promoted)) - 1})) return;

    Expr shifted = ir::call_builtin(expr.op == Op::ShiftLeft ? builtins::Id::ShiftLeft : builtins::Id::ShiftRight,
                                    promoted, {ir::without_parens(expr[0]), ir::without_parens(expr[1])});
    shifted.where = expr.where;
    // The front end has left no side effects in the target of a shift.
    expr = expr.is(Expr::Kind::Assign) ? ir::assign(expr[0], ir::implicit_cast(expr.type, std::move(shifted)))
                                       : std::move(shifted);
}

}  // namespace

void clamp_shifts(ir::Module& module) {
    const analysis::Ranges ranges(module);
    for (ir::Function* function : ir::reachable_functions(module))
        ir::for_each_expr(function->body, [&](Expr& expr) { clamp(expr, ranges); });
}

}  // namespace cu2cl::passes
