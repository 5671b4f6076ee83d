// A constant operand can make a maths function simpler.
//
//     pow(x, 2)                   ->  cu2cl_square_double(x)    a hundred times as fast, and correctly rounded
//     cu2cl_fmin_float(x, 1.0f)   ->  fmin(x, 1.0f)             only two zeros need the helper
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;

/// Of a literal that any floating type holds without becoming zero.
std::optional<double> value_of(const Expr& expr) {
    if (expr.is(Expr::Kind::Paren) || (expr.is(Expr::Kind::Cast) && expr.type->is_floating())) return value_of(expr[0]);
    if (expr.is(Expr::Kind::Constant)) return value_of(expr.constant->value);
    if (expr.is(ir::Op::Negate) && (expr.type->is_floating() || expr.type->is_signed())) {
        const std::optional<double> positive = value_of(expr[0]);
        return positive ? std::optional(-*positive) : std::nullopt;
    }
    if (!expr.is(Expr::Kind::Literal)) return {};
    const double value = expr.type->is_floating() ? expr.real : static_cast<double>(expr.integer);
    return static_cast<float>(value) != 0 ? std::optional(value) : std::nullopt;
}

void simplify_call(Expr& call) {
    const bool is_least = is(call, Id::Min);
    const bool is_greatest = is(call, Id::Max);
    if ((is_least || is_greatest) && (value_of(call[0]) || value_of(call[1]))) {
        call.builtin = builtins::find(is_least ? Id::PlainMin : Id::PlainMax, call.type);
        for (Expr& operand : call.operands) operand = ir::exactly(call.type, std::move(operand));
    } else if (is(call, Id::Pow) && value_of(call[1]) == 2.0) {
        const Location where = call.where;
        call = ir::call_builtin(Id::Square, call.type, {std::move(call[0])});
        call.where = where;
    }
}

}  // namespace

void use_known_operands(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [](Expr& expr) {
            if (expr.builtin && expr.type->is_floating()) simplify_call(expr);
        });
    }
}

}  // namespace cu2cl::passes
