#include <algorithm>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Query;
using Kind = Expr::Kind;

/// The dimension of `first op second`, in either order, where both are that dimension's queries.
std::optional<int> dimension_of_pair(const Expr& expr, Op op, Query first, Query second) {
    const Expr& pair = ir::without_parens(expr);
    if (!pair.is(op)) return {};
    const Expr& a = ir::without_parens(pair[0]);
    const Expr& b = ir::without_parens(pair[1]);
    const bool matches = a.is(Kind::WorkItem) && b.is(Kind::WorkItem) && a.integer == b.integer &&
                         ((a.query == first && b.query == second) || (a.query == second && b.query == first));
    return matches ? std::optional(static_cast<int>(a.integer)) : std::nullopt;
}

void use_global_queries(Expr& expr) {
    std::optional<Expr> found;
    if (const auto dimension = dimension_of_pair(expr, Op::Multiply, Query::GroupCount, Query::LocalSize)) {
        found = ir::work_item(Query::GlobalSize, *dimension);
    }
    for (int side = 0; side < 2 && expr.is(Op::Add); ++side) {
        const auto dimension = dimension_of_pair(expr[side], Op::Multiply, Query::GroupId, Query::LocalSize);
        if (dimension && ir::same_expression(expr[1 - side], ir::work_item(Query::LocalId, *dimension))) {
            found = ir::work_item(Query::GlobalId, *dimension);
        }
    }
    if (expr.is(Kind::Paren) && expr[0].is(Kind::WorkItem)) found = expr[0];
    if (!found) return;
    found->where = expr.where;
    expr = *std::move(found);
}

/// `*(int*)&real` reads a variable's bits.
void use_bit_casts(Expr& expr, bool is_read) {
    const bool keeps_place = expr.is(Kind::Member) || expr.is(Kind::Lane) || expr.is(Kind::Paren);
    for (Expr& operand : expr.operands) {
        const bool is_target = &operand == expr.operands.data() &&
                               (ir::is_write(expr) || expr.is(Kind::AddressOf) || expr.is(Kind::Decay));
        use_bit_casts(operand, keeps_place ? is_read : !is_target);
    }
    if (!is_read || !expr.is(Kind::Deref) || !expr[0].is(Kind::Cast) || !expr[0][0].is(Kind::AddressOf)) return;
    const Expr& source = expr[0][0][0];
    const auto has_bits = [](const ir::Type& type) {
        return (type.is(ir::Type::Kind::Scalar) || type.is(ir::Type::Kind::Vector)) && !type.is(ir::Scalar::Bool) &&
               !type.is_volatile;
    };
    if (!has_bits(*expr.type) || !has_bits(*source.type) || size_of(*expr.type) != size_of(*source.type)) return;
    expr = ir::call_builtin(builtins::Id::BitCast, ir::unqualified(expr.type), {source});
}

bool is_narrow_integer(const ir::Type& type) {
    return type.is_integer() && !type.is(ir::Scalar::Bool) && size_of(type) <= 4;
}

void drop_casts_if_small(Expr& expr);

/// `expr` is about to be cut to 32 bits, so it may as well be computed in size_t.
void drop_casts_before_truncation(Expr& expr) {
    if (!is_narrow_integer(*expr.type)) return;
    if (expr.is(Kind::WorkItem)) expr.implicit = true;
    const bool wraps = expr.is(Op::Add) || expr.is(Op::Subtract) || expr.is(Op::Multiply) || expr.is(Op::BitAnd) ||
                       expr.is(Op::BitOr) || expr.is(Op::BitXor) || expr.is(Kind::Paren) || expr.is(Kind::Cast);
    if (!wraps) return drop_casts_if_small(expr);
    for (Expr& operand : expr.operands) drop_casts_before_truncation(operand);
}

/// Whether the value is so small that 32 and 64 bits, signed or not, all agree on it.
bool is_small(const Expr& expr) {
    if (expr.is(Kind::WorkItem)) return expr.query != Query::GlobalId && expr.query != Query::GlobalSize;
    if (expr.is(Kind::Constant)) return is_small(expr.constant->value);
    if (expr.is(Kind::Literal)) return expr.type->is_integer() && expr.integer >= 0 && expr.integer < (1L << 31);
    if (expr.is(Kind::Paren) || (expr.is(Kind::Cast) && expr.type->is_integer() && size_of(*expr.type) >= 4)) {
        return is_small(expr[0]);
    }
    // OpenCL takes a shift's count modulo the width, which differs.
    if (expr.is(Op::ShiftRight)) return is_small(expr[0]) && ir::constant_value(expr[1]).value_or(32) < 32;
    const bool shrinks = expr.is(Op::Divide) || expr.is(Op::Remainder) || expr.is(Op::BitAnd);
    return shrinks && is_small(expr[0]) && is_small(expr[1]);
}

void drop_casts_if_small(Expr& expr) {
    // One sum of two small values still fits in 32 unsigned bits.
    const bool is_sum = expr.is(Op::Add) && is_small(expr[0]) && is_small(expr[1]);
    if (!is_sum && !is_small(expr)) return;
    ir::for_each_expr(expr, [](Expr& part) { part.implicit |= part.is(Kind::WorkItem); });
}

void drop_needless_casts(Expr& expr) {
    if (expr.is(Kind::Assign) && is_narrow_integer(*expr[0].type)) {
        const bool wraps = expr.op == Op::None || expr.op == Op::Add || expr.op == Op::Subtract;
        if (wraps) drop_casts_before_truncation(expr[1]);
    }
    if (expr.is(Kind::Cast) && !expr.implicit && expr.type->is(ir::Type::Kind::Scalar)) {
        is_narrow_integer(*expr.type) ? drop_casts_before_truncation(expr[0]) : drop_casts_if_small(expr[0]);
    }
    if (expr.is(Kind::Index) || (expr.is(Op::Add) && expr[0].type->is_pointer())) drop_casts_if_small(expr[1]);
    if (expr.is(Kind::Binary) && ir::is_comparison(expr.op) && expr[0].type->is(ir::Scalar::UInt)) {
        // A negative int on the other side is larger than any small value, in 32 bits as in 64.
        for (Expr& side : expr.operands) {
            if (is_small(side)) drop_casts_if_small(side);
        }
    }
    for (std::size_t i = 0; expr.callee && i < expr.operands.size(); ++i) drop_casts_before_truncation(expr[i]);
}

}  // namespace

void simplify(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, use_global_queries);
        ir::for_each_expr(function->body, drop_needless_casts);
        ir::for_each_stmt(function->body, [](ir::Stmt& stmt) {
            ir::for_each_own_expr(stmt, [](Expr& full) { use_bit_casts(full, true); });
            for (ir::Declarator& declarator : stmt.declarators) {
                if (declarator.initializer) drop_casts_before_truncation(*declarator.initializer);
            }
            if (stmt.is(ir::Stmt::Kind::Return) && stmt.value) drop_casts_before_truncation(*stmt.value);
        });
    }
}

}  // namespace cu2cl::passes
