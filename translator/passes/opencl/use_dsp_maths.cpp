// Maths functions as inline support code, which any compiler for the DSP gets. The device's own library is left the
// rare arguments.
//
//     exp(x)       ->  cu2cl_hexagon_exp(x)
//     __expf(x)    ->  cu2cl_quick_exp(x)
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

void replace_row(Expr& expr, const std::string& prefix) {
    if (!expr.builtin) return;
    const builtins::Builtin* row = builtins::find(prefix + expr.builtin->name, builtins::subject_of(expr));
    if (row) expr.builtin = row;
}

/// As nvcc's --use_fast_math does. A compiler folds or shares the reciprocal.
void multiply_by_reciprocal(Expr& expr) {
    const bool divides_floats = expr.op == ir::Op::Divide && expr.type->is(ir::Scalar::Float) &&
                                expr[1].type->is(ir::Scalar::Float) && !ir::is_constant_expression(expr);
    if (!divides_floats) return;
    expr.op = ir::Op::Multiply;
    expr[1] = ir::binary(ir::Op::Divide, ir::floating(1, ir::Scalar::Float), std::move(expr[1]));
}

}  // namespace

void use_quick_maths(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (module.allows_fast_math) {
                multiply_by_reciprocal(expr);
                if (const builtins::Builtin* fast = expr.builtin ? builtins::fast_row(expr) : nullptr)
                    expr.builtin = fast;
                replace_row(expr, "fast_math.");
            }
            replace_row(expr, "quick.");
        });
    }
}

void use_hexagon_maths(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module))
        ir::for_each_expr(function->body, [](Expr& expr) { replace_row(expr, "hexagon."); });
}

}  // namespace cu2cl::passes
