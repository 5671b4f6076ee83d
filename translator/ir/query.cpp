#include "ir/query.hpp"

#include <algorithm>

#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

using Kind = Expr::Kind;

/// Strips members, lanes and array subscripts.
const Expr& whole_object(const Expr& place) {
    if (place.is(Kind::Paren) || place.is(Kind::Member) || place.is(Kind::Lane)) return whole_object(place[0]);
    const bool is_element = (place.is(Kind::Index) || place.is(Kind::Deref)) && place[0].is(Kind::Decay);
    return is_element ? whole_object(place[0][0]) : place;
}

}  // namespace

bool is_comparison(Op op) { return op >= Op::Less && op <= Op::NotEqual; }

bool is_step(const Expr& expr) {
    return expr.is(Kind::Unary) && expr.op >= Op::PreIncrement && expr.op <= Op::PostDecrement;
}

bool is_write(const Expr& expr) { return expr.is(Kind::Assign) || is_step(expr); }

bool is_place(const Expr& expr) {
    const Expr& whole = whole_object(expr);
    return whole.is(Kind::Variable) || whole.is(Kind::Deref) || whole.is(Kind::Index) || whole.is(Kind::String);
}

bool is_null(const Expr& expr) { return without_parens(expr).is(Kind::Literal) && expr.type->is_pointer(); }

bool has_side_effects(const Expr& expr) {
    return any_expr(expr, [](const Expr& part) {
        return is_write(part) || part.is(Kind::Call) || part.is(Kind::Log) || part.type->is_volatile ||
               (part.builtin && part.builtin->has_side_effects());
    });
}

bool is_constant_expression(const Expr& expr) {
    return !any_expr(expr, [](const Expr& part) {
        switch (part.kind) {
        case Kind::Literal:
        case Kind::Constant:
        case Kind::SizeOf:
        case Kind::Paren:
        case Kind::Conditional:
        case Kind::Aggregate: return false;
        case Kind::Cast: return !part.type->is(Type::Kind::Scalar);
        case Kind::Unary:
        case Kind::Binary: return is_step(part) || part.op == Op::Comma;
        default: return true;
        }
    });
}

std::optional<std::int64_t> constant_value(const Expr& expr) {
    if (!expr.type->is_integer()) return {};
    if (expr.is(Kind::Literal))
        return expr.integer >= 0 && expr.integer < (1L << 31) ? std::optional(expr.integer) : std::nullopt;
    if (expr.is(Kind::Constant)) return constant_value(expr.constant->value);
    if (expr.is(Kind::SizeOf)) return size_of(*expr.subject);
    if (expr.is(Kind::Paren) || (expr.is(Kind::Cast) && size_of(*expr.type) >= 4)) return constant_value(expr[0]);
    if (!expr.is(Op::Add) && !expr.is(Op::Subtract) && !expr.is(Op::Multiply)) return {};
    const std::optional<std::int64_t> a = constant_value(expr[0]);
    const std::optional<std::int64_t> b = constant_value(expr[1]);
    if (!a || !b) return {};
    const std::int64_t value = expr.is(Op::Add) ? *a + *b : expr.is(Op::Subtract) ? *a - *b : *a * *b;
    return value >= 0 && value < (1L << 31) ? std::optional(value) : std::nullopt;
}

bool same_expression(const Expr& a, const Expr& b) {
    return a.kind == b.kind && a.op == b.op && a.query == b.query && a.text == b.text && a.integer == b.integer &&
           a.variable == b.variable && a.constant == b.constant && a.field == b.field && a.callee == b.callee &&
           a.builtin == b.builtin && same_shape(*a.type, *b.type) &&
           std::ranges::equal(a.operands, b.operands, same_expression);
}

const Expr& without_parens(const Expr& expr) { return expr.is(Kind::Paren) ? without_parens(expr[0]) : expr; }

const Expr& as_printed(const Expr& expr) {
    return expr.is(Kind::Paren) || (expr.is(Kind::Cast) && expr.implicit) ? as_printed(expr[0]) : expr;
}

Variable* root_variable(const Expr& place) { return whole_object(place).variable; }

const Expr* root_pointer(const Expr& place) {
    const Expr& whole = whole_object(place);
    return whole.is(Kind::Deref) || whole.is(Kind::Index) ? &whole[0] : nullptr;
}

Space space_of(Storage storage) {
    switch (storage) {
    case Storage::Automatic: return Space::Private;
    case Storage::Shared:
    case Storage::DynamicShared: return Space::Local;
    case Storage::ConstantSymbol:
    case Storage::ReadOnly: return Space::Constant;
    default: return Space::Global;
    }
}

Space space_of_place(const Expr& place) {
    if (const Variable* variable = root_variable(place)) return space_of(variable->storage);
    if (const Expr* pointer = root_pointer(place)) return pointer->type->space;
    return whole_object(place).is(Kind::String) ? Space::Constant : Space::Private;
}

}  // namespace cu2cl::ir
