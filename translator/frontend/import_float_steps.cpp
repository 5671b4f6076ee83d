// OpenCL C has no ++ and -- for floating types. Recent Clang takes them all the same, and older drivers do not.
#include "frontend/importer.hpp"

namespace cu2cl::frontend {

ir::Expr Importer::float_step(const clang::UnaryOperator& expr, bool yields_old_value) {
    ir::Expr target = place(*expr.getSubExpr());
    const ir::Op op = expr.isIncrementOp() ? ir::Op::Add : ir::Op::Subtract;
    ir::Expr one = ir::implicit_cast(ir::unqualified(target.type), ir::integer(1));
    if (!yields_old_value) return ir::assign(std::move(target), std::move(one), op);

    ir::Block first;
    if (ir::has_side_effects(target)) target = ir::deref(held(ir::address_of(std::move(target)), first));
    ir::Expr old = held(target, first);
    first.push_back(ir::statement(ir::assign(std::move(target), ir::binary(op, old, std::move(one)))));
    return joined(std::move(first), std::move(old), false, expr.getExprLoc());
}

}  // namespace cu2cl::frontend
