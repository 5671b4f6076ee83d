// The loads and stores that an expression makes itself, outside its calls.
#pragma once

#include "ir/query.hpp"

namespace cu2cl::analysis {

namespace detail {

/// What it takes to find a place, without touching it.
template <class Visit>
void for_each_access_in(const ir::Expr& place, const Visit& visit);

}  // namespace detail

/// Calls `visit(place, is_store)` in the order of evaluation. A compound assignment loads, and then stores.
template <class Visit>
void for_each_access(const ir::Expr& expr, const Visit& visit) {
    using Kind = ir::Expr::Kind;
    if (expr.is(Kind::AddressOf) || expr.is(Kind::Decay)) return detail::for_each_access_in(expr[0], visit);
    if (ir::is_write(expr)) {
        if (expr.is(Kind::Assign)) for_each_access(expr[1], visit);
        detail::for_each_access_in(expr[0], visit);
        if (expr.op != ir::Op::None) visit(expr[0], false);
        return visit(expr[0], true);
    }
    if (ir::is_place(expr)) {
        detail::for_each_access_in(expr, visit);
        return visit(expr, false);
    }
    for (const ir::Expr& operand : expr.operands) for_each_access(operand, visit);
}

template <class Visit>
void detail::for_each_access_in(const ir::Expr& place, const Visit& visit) {
    using Kind = ir::Expr::Kind;
    const bool is_part = place.is(Kind::Member) || place.is(Kind::Lane) || place.is(Kind::Paren);
    if (is_part && ir::is_place(place)) return for_each_access_in(place[0], visit);
    for (const ir::Expr& operand : place.operands) for_each_access(operand, visit);
}

}  // namespace cu2cl::analysis
