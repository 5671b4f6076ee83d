#include "analysis/effects.hpp"

#include <algorithm>
#include <utility>

#include "analysis/variables.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using builtins::Effect;
using ir::Expr;
using Kind = Expr::Kind;

bool disturbs(const Effects& writer, const Effects& other) {
    const auto is_used = [&](const ir::Variable* variable) {
        return other.reads.contains(variable) || other.writes.contains(variable);
    };
    return (writer.stores && (other.loads || other.stores)) || std::ranges::any_of(writer.writes, is_used);
}

bool names_part(const Expr& expr) { return expr.is(Kind::Member) || expr.is(Kind::Lane) || expr.is(Kind::Paren); }

}  // namespace

void Effects::add(const Effects& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
    loads |= other.loads;
    stores |= other.stores;
}

bool Effects::conflicts_with(const Effects& other) const { return disturbs(*this, other) || disturbs(other, *this); }

void EffectAnalysis::enter(const ir::Function& function) { escaped_ = addressed_variables(function.body); }

void EffectAnalysis::add_access(const Expr& place, bool is_write, Effects& effects) const {
    const ir::Variable* variable = ir::root_variable(place);
    if (variable && (variable->is_temporary || ir::space_of(variable->storage) == ir::Space::Constant)) return;
    if (variable && variable->storage == ir::Storage::Automatic && !escaped_.contains(variable)) {
        (is_write ? effects.writes : effects.reads).insert(variable);
    } else {
        (is_write ? effects.stores : effects.loads) = true;
    }
}

Effects EffectAnalysis::of_finding(const Expr& place) {
    if (!ir::is_place(place)) return of(place);
    Effects effects;
    for (std::size_t i = 0; i < place.operands.size(); ++i) effects.add(of_operand(place, i));
    return effects;
}

Effects EffectAnalysis::of_operand(const Expr& expr, std::size_t position) {
    const bool takes_place = names_part(expr) || expr.is(Kind::AddressOf) || expr.is(Kind::Decay) ||
                             (expr.is(Kind::Assign) && expr.op == ir::Op::None);
    return position == 0 && takes_place ? of_finding(expr[0]) : of(expr[position]);
}

Effects EffectAnalysis::of(const Expr& expr) {
    Effects effects;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) effects.add(of_operand(expr, i));
    if (ir::is_place(expr)) add_access(expr, false, effects);
    if (ir::is_write(expr)) add_access(expr[0], true, effects);
    if (expr.callee) effects.add(of_call(*expr.callee));
    if (expr.builtin || expr.is(Kind::Log)) {
        effects.loads |=
            std::ranges::any_of(expr.operands, [](const Expr& operand) { return operand.type->is_pointer(); });
        effects.stores |=
            !expr.builtin || (expr.builtin->has_side_effects() && expr.builtin->effect != Effect::WarpExchange);
    }
    return effects;
}

const Effects& EffectAnalysis::of_call(const ir::Function& callee) {
    if (const auto known = calls_.find(&callee); known != calls_.end()) return known->second;
    // For a recursion.
    calls_[&callee] = {{}, {}, true, true};
    // Its own variables mean nothing to a caller.
    const std::set<const ir::Variable*> callers = std::exchange(escaped_, {});
    Effects all;
    ir::for_each_stmt(callee.body, [&](const ir::Stmt& stmt) {
        ir::for_each_own_expr(stmt, [&](const Expr& full) { all.add(of(full)); });
    });
    escaped_ = callers;
    return calls_[&callee] = {{}, {}, all.loads, all.stores};
}

}  // namespace cu2cl::analysis
