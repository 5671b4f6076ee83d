#include <algorithm>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

bool is_promoted_float(const Expr& expr) {
    return expr.is(Expr::Kind::Cast) && expr.type->is(ir::Scalar::Double) && expr[0].type->is(ir::Scalar::Float) &&
           !ir::is_constant_expression(expr[0]);
}

/// The cause is empty if this expression is cheap in hardware.
Diagnostic hardware_cost(const Expr& expr) {
    const bool widens_its_target = expr.is(Expr::Kind::Assign) && expr.op != ir::Op::None &&
                                   expr[0].type->is(ir::Scalar::Float) && expr[1].type->is(ir::Scalar::Double);
    // The host converts the floats of printf.
    if (widens_its_target || (!expr.is(Expr::Kind::Log) && std::ranges::any_of(expr.operands, is_promoted_float))) {
        return {expr.where, "this float expression is computed in double, which takes several times the FPGA's logic",
                "if float will do, write literals as 0.5f and call powf, sqrtf and the like"};
    }
    const bool divides = expr.op == ir::Op::Divide || expr.op == ir::Op::Remainder;
    if (divides && expr.type->is_integer() && !ir::is_constant_expression(expr[1])) {
        return {expr.where, "integer division by a variable is large and slow on an FPGA",
                "divide by a constant, or count in nested loops"};
    }
    if (expr.builtin && expr.builtin->effect == builtins::Effect::Atomic) {
        return {expr.where, "an atomic operation is large on an FPGA, and stalls its pipeline",
                "in a single work-item, gather the result in a private variable and store it once"};
    }
    return {};
}

}  // namespace

void warn_of_hardware_costs(const ir::Module& module, Report& report) {
    for (const ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            const Diagnostic cost = hardware_cost(expr);
            if (cost.cause.empty() || !cost.where.file) return;
            const auto is_same = [&](const Diagnostic& other) {
                return other.cause == cost.cause && other.where.file == cost.where.file &&
                       other.where.line() == cost.where.line();
            };
            if (std::ranges::none_of(report.warnings, is_same)) report.warnings.push_back(cost);
        });
    }
}

}  // namespace cu2cl::passes
