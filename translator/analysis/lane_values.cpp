#include "analysis/lane_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;
using ir::Query;
using Kind = Expr::Kind;

/// Products of products would grow without bound.
constexpr std::size_t most_terms = 12;

bool is_followed(const ir::Variable* variable) {
    return variable && variable->storage == ir::Storage::Automatic &&
           (variable->type->is_integer() || variable->type->is_pointer());
}

Polynomial step_of(const ir::Type& type) {
    const bool has_elements = type.is_pointer() && !type.element->is_void();
    return Polynomial(has_elements ? static_cast<std::int64_t>(size_of(*type.element)) : 1);
}

Polynomial thread_x() { return Polynomial::of(LaneValues::Warp) * Polynomial(32) + Polynomial::of(LaneValues::Lane); }

bool has_only_known(const Polynomial& number) {
    return std::ranges::all_of(number.terms(), [](const auto& term) {
        return term.first.empty() || term.first.back() < LaneValues::FirstFree;
    });
}

/// Add or Subtract for an assignment that does that; else None.
Op direction_of(const Expr& write) {
    if (write.op == Op::Add || write.op == Op::PreIncrement || write.op == Op::PostIncrement) return Op::Add;
    return write.op == Op::Subtract || ir::is_step(write) ? Op::Subtract : Op::None;
}

}  // namespace

Polynomial LaneValues::unknown(const std::string& key, bool differs) {
    if (const auto known = keyed_.find(key); known != keyed_.end()) return Polynomial::of(known->second);
    if (!key.empty()) keyed_[key] = next_;
    if (differs) differing_.insert(next_);
    return Polynomial::of(next_++);
}

bool LaneValues::differs_by_lane(const Polynomial::Product& product) const {
    return std::ranges::any_of(product, [&](Polynomial::Unknown one) { return differing_.contains(one); });
}

bool LaneValues::differs_by_lane(const Polynomial& number) const {
    return std::ranges::any_of(number.terms(), [&](const auto& term) { return differs_by_lane(term.first); });
}

const Uniformity& LaneValues::uniformity() {
    if (!uniformity_) uniformity_.emplace(kernel_, Uniformity::Among::WholeWarp);
    return *uniformity_;
}

LaneValue LaneValues::forgotten(const ir::Variable& variable) {
    const bool is_global = variable.type->is_pointer() && variable.type->space == ir::Space::Global;
    return {unknown("", uniformity().is_varying(variable)), is_global ? &variable : nullptr};
}

Polynomial LaneValues::of_query(const Expr& expr) {
    const auto named = [&](Query query) {
        if (query == Query::LocalSize && expr.integer == 0) return Polynomial::of(BlockWidth);
        if (query == Query::LocalId)
            return expr.integer == 0 ? thread_x() : Polynomial::of(expr.integer == 1 ? Row : Layer);
        return unknown(fmt::format("query {} {}", static_cast<int>(query), expr.integer), false);
    };
    if (expr.query == Query::GlobalId) return named(Query::GroupId) * named(Query::LocalSize) + named(Query::LocalId);
    return expr.query == Query::GlobalSize ? named(Query::GroupCount) * named(Query::LocalSize) : named(expr.query);
}

LaneValue LaneValues::of_operation(const Expr& expr, Op op) {
    const LaneValue left = of(expr[0]);
    LaneValue right = expr.operands.size() > 1 ? of(expr[1]) : LaneValue{Polynomial(1)};
    const std::int64_t amount = right.number.constant().value_or(-1);
    const bool is_small = left.number.terms().size() * right.number.terms().size() <= most_terms;
    if (op == Op::Add && expr.operands.back().type->is_pointer() && expr.operands.size() > 1)
        return {right.number + left.number * step_of(*expr.type), right.base};
    if (op == Op::Add) return {left.number + right.number * step_of(*expr.type), left.base};
    if (op == Op::Subtract && (expr.operands.size() == 1 || !expr[1].type->is_pointer()))
        return {left.number - right.number * step_of(*expr.type), left.base};
    if (op == Op::Multiply && is_small) return {left.number * right.number};
    if (op == Op::ShiftLeft && amount >= 0 && amount < 31) return {left.number * Polynomial(std::int64_t{1} << amount)};
    if (op == Op::Comma) return right;

    // The lane and the warp of a thread's index.
    const Polynomial whole_warps = left.number - Polynomial::of(Lane);
    const bool is_index = std::ranges::all_of(whole_warps.terms(), [&](const auto& term) {
        return term.second % 32 == 0 || std::ranges::count(term.first, BlockWidth) > 0;
    });
    if (is_index && ((op == Op::Remainder && amount == 32) || (op == Op::BitAnd && amount == 31)))
        return {Polynomial::of(Lane)};
    if (is_index && ((op == Op::Divide && amount == 32) || (op == Op::ShiftRight && amount == 5)))
        return {left.number == thread_x() ? Polynomial::of(Warp) : unknown("warp " + whole_warps.key(), false)};
    const Polynomial result =
        unknown(fmt::format("{} {} {}", static_cast<int>(op), left.number.key(), right.number.key()),
                differs_by_lane(left.number) || differs_by_lane(right.number));
    // Chains of them are hashes rather than indices, and would take exponential time.
    if (has_only_known(left.number) && right.number.constant())
        operations_.emplace(result.terms().begin()->first[0], Operation{op, left.number, amount});
    return {result};
}

std::optional<std::int64_t> LaneValues::value_in_lane(Polynomial::Unknown unknown, std::int64_t lane) const {
    if (unknown == Lane || unknown == Warp) return unknown == Lane ? lane : 0;
    const auto found = operations_.find(unknown);
    if (found == operations_.end()) return std::nullopt;
    const auto& [op, operand, right] = found->second;
    const std::int64_t left = value_in_lane(operand, lane).value_or(-1);
    if (left < 0 || right <= 0) return std::nullopt;
    if (op == Op::BitAnd) return left & right;
    if (op == Op::BitOr) return left | right;
    if (op == Op::BitXor) return left ^ right;
    if (op == Op::Divide) return left / right;
    if (op == Op::Remainder) return left % right;
    return op == Op::ShiftRight && right < 32 ? std::optional(left >> right) : std::nullopt;
}

std::optional<std::int64_t> LaneValues::value_in_lane(const Polynomial& number, std::int64_t lane) const {
    std::uint64_t sum = 0;
    for (const auto& [product, coefficient] : number.terms()) {
        auto term = static_cast<std::uint64_t>(coefficient);
        for (const Polynomial::Unknown factor : product) {
            const std::optional<std::int64_t> value = value_in_lane(factor, lane);
            if (!value) return std::nullopt;
            term *= static_cast<std::uint64_t>(*value);
        }
        sum += term;
    }
    return static_cast<std::int64_t>(sum);
}

LaneValue LaneValues::of(const Expr& expr) {
    if (!expr.type->is_integer() && !expr.type->is_pointer()) return {unknown("", uniformity().is_varying(expr))};
    if (const std::optional<std::int64_t> constant = ir::constant_value(expr)) return {Polynomial(*constant)};
    if (is_followed(expr.variable)) {
        if (!variables_.contains(expr.variable)) variables_[expr.variable] = forgotten(*expr.variable);
        return variables_.at(expr.variable);
    }
    switch (expr.kind) {
    case Kind::WorkItem: return {of_query(expr)};
    case Kind::Constant: return of(expr.constant->value);
    case Kind::Paren:
    case Kind::Cast: return of(expr[0]);
    case Kind::Decay:
    case Kind::AddressOf: return address_of(expr[0]);
    case Kind::Binary: return of_operation(expr, expr.op);
    default: break;
    }
    if (expr.is(Op::Negate)) return {Polynomial() - of(expr[0]).number};
    if (expr.is(Op::PostIncrement) || expr.is(Op::PostDecrement) || is(expr, builtins::Id::ToAny)) return of(expr[0]);
    if (ir::is_place(expr)) {
        // A member of a parameter, say. It may have changed, which at worst hides a conflict among racing lanes.
        const LaneValue at = address_of(expr);
        const bool is_argument = std::ranges::count(kernel_.parameters, at.base) > 0;
        const bool differs =
            differs_by_lane(at.number) || (ir::space_of_place(expr) == ir::Space::Private && !is_argument);
        return {unknown(fmt::format("load {} {}", static_cast<const void*>(at.base), at.number.key()), differs)};
    }
    return {unknown("", uniformity().is_varying(expr))};
}

LaneValue LaneValues::address_of(const Expr& place) {
    if (place.variable) {
        // All extern __shared__ arrays are one.
        const bool is_dynamic = place.variable->storage == ir::Storage::DynamicShared;
        if (is_dynamic && !dynamic_shared_) dynamic_shared_ = place.variable;
        return {{}, is_dynamic ? dynamic_shared_ : place.variable};
    }
    if (place.operands.empty()) return {unknown("", true)};
    LaneValue at = place.is(Kind::Deref) || place.is(Kind::Index) ? of(place[0]) : address_of(place[0]);
    const Polynomial size(static_cast<std::int64_t>(size_of(*place.type)));
    if (place.is(Kind::Index)) at.number = at.number + of(place[1]).number * size;
    if (place.is(Kind::Lane)) at.number = at.number + Polynomial(place.integer) * size;
    if (place.field) at.number = at.number + Polynomial(static_cast<std::int64_t>(place.field->offset));
    return at;
}

void LaneValues::execute(const Expr& full) {
    ir::for_each_expr(full, [&](const Expr& expr) {
        const bool is_addressed = expr.is(Kind::AddressOf);
        const ir::Variable* target = ir::is_write(expr) || is_addressed ? expr[0].variable : nullptr;
        if (!is_followed(target)) return;
        const Op op = direction_of(expr) != Op::None ? direction_of(expr) : expr.op;
        set(target, is_addressed ? forgotten(*target) : op == Op::None ? of(expr[1]) : of_operation(expr, op));
    });
}

void LaneValues::blur(const ir::Stmt& stmt) {
    std::map<const ir::Variable*, std::vector<const Expr*>> writes;
    std::vector<const ir::Variable*> changed;
    const auto note = [&](const Expr& expr) {
        const ir::Variable* target = ir::is_write(expr) || expr.is(Kind::AddressOf) ? expr[0].variable : nullptr;
        if (!is_followed(target) || !variables_.contains(target)) return;
        if (writes[target].empty()) changed.push_back(target);
        writes[target].push_back(&expr);
    };
    ir::for_each_own_expr(stmt, [&](const Expr& full) { ir::for_each_expr(full, note); });
    ir::for_each_expr(stmt.body, note);
    ir::for_each_expr(stmt.otherwise, note);

    for (const ir::Variable* variable : changed) {
        const Expr& write = *writes[variable][0];
        const auto is_changed = [&](const Expr& part) { return part.variable && writes.contains(part.variable); };
        const bool counts = stmt.is_loop() && writes[variable].size() == 1 && direction_of(write) != Op::None &&
                            (ir::is_step(write) || !ir::any_expr(write[1], is_changed));
        LaneValue value = variables_.at(variable);
        if (counts) {
            round_counts_.insert(next_);
            const Polynomial rounds = unknown("", false);
            value.number = value.number + (of_operation(write, direction_of(write)).number - value.number) * rounds;
        } else {
            const auto moves = [](const Expr* one) { return direction_of(*one) != Op::None; };
            const ir::Variable* base = value.base;
            value = forgotten(*variable);
            if (std::ranges::all_of(writes[variable], moves)) value.base = base;
        }
        set(variable, std::move(value));
    }
}

}  // namespace cu2cl::analysis
