// A general pow takes a hundred times as long as a product, whose result is the correctly rounded one.
#include <cstdlib>

#include "builtins/table.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

bool is_two(const Expr& expr) {
    if (expr.is(Expr::Kind::Cast) || expr.is(Expr::Kind::Paren))
        return !expr.type->is(ir::Scalar::Bool) && is_two(expr[0]);
    if (expr.is(Expr::Kind::Constant)) return is_two(expr.constant->value);
    if (!expr.is(Expr::Kind::Literal)) return false;
    return expr.type->is_floating() ? std::strtod(expr.text.c_str(), nullptr) == 2 : expr.integer == 2;
}

}  // namespace

void reduce_powers(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [](Expr& expr) {
            if (!expr.builtin || (expr.builtin->name != "pow" && expr.builtin->name != "powf") || !is_two(expr[1]))
                return;
            const Location where = expr.where;
            expr = ir::call_builtin("cu2cl_square", expr.type, {std::move(expr[0])});
            expr.where = where;
        });
    }
}

}  // namespace cu2cl::passes
