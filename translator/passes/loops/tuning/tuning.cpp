#include "passes/loops/tuning/tuning.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/effects.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Inequalities;
using analysis::Inequality;
using analysis::LinearForms;
using analysis::Polynomial;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using ir::Variable;

/// Of those that differ only in a constant, the strictest says all.
Inequalities without_implied(const Inequalities& all, const LinearForms& forms) {
    Inequalities kept;
    for (Inequality one : all) {
        one.offset += one.terms.coefficient({});
        one.terms = one.terms - Polynomial(one.terms.coefficient({}));
        if (forms.range_of(one.terms).least + one.offset >= 0) continue;
        const auto like = std::ranges::find(kept, one.terms, &Inequality::terms);
        like == kept.end() ? kept.push_back(one) : void(like->offset = std::min(like->offset, one.offset));
    }
    return kept;
}

/// The least count of `steps` that covers the distance.
Expr steps_to(Expr distance, const Polynomial& step, const LinearForms& forms) {
    if (step == Polynomial(1)) return distance;
    return ir::call_builtin("cu2cl_steps_to", ir::scalar_type(ir::Scalar::Long),
                            {std::move(distance), forms.spell(step)});
}

Expr within(Expr thread, const Expr& begin, Expr end) {
    if (ir::constant_value(begin) != 0) return call_support("cu2cl_within", {std::move(thread), begin, std::move(end)});
    return ir::call_builtin(builtins::Id::ThreadsBelow, ir::scalar_type(ir::Scalar::UInt),
                            {std::move(thread), std::move(end)});
}

}  // namespace

// NOLINTBEGIN(bugprone-unchecked-optional-access): a loop over threads has both.
const Expr& begin_of(const Stmt& loop) { return *loop.init.at(0).declarators.at(0).initializer; }
const Expr& end_of(const Stmt& loop) { return (*loop.value)[1]; }
// NOLINTEND(bugprone-unchecked-optional-access)

bool is_pure(const Expr& expr) {
    const auto acts = [](const Expr& part) { return ir::is_write(part) || part.type->is_volatile; };
    return !ir::any_expr(expr, acts) && !analysis::EffectAnalysis().of(expr).stores;
}

bool is_pure(const Stmt& stmt) {
    const auto is_plain = [](const ir::Declarator& one) { return !one.initializer || is_pure(*one.initializer); };
    return stmt.is(Stmt::Kind::Empty) ||
           (stmt.is(Stmt::Kind::Declaration) && std::ranges::all_of(stmt.declarators, is_plain));
}

bool mentions(const Expr& expr, const Variables& variables) {
    return ir::any_expr(expr, [&](const Expr& part) { return variables.contains(part.variable); });
}

std::size_t count_expressions(const Block& code) {
    std::size_t count = 0;
    ir::for_each_expr(code, [&](const Expr& /*expr*/) { ++count; });
    return count;
}

Expr as_value_of(const ir::TypeRef& type, Expr value) {
    if (!type->is_pointer()) return ir::exactly(ir::unqualified(type), std::move(value));
    const bool is_same = ir::same_shape(*type, *value.type) && !value.is(Expr::Kind::Cast) && !ir::is_null(value) &&
                         !ir::innermost(type->element)->is_volatile && !ir::innermost(type->element)->may_alias;
    return is_same ? value : ir::cast(type, std::move(value));
}

Expr call_support(std::string_view name, std::vector<Expr> arguments) {
    return ir::call_builtin(name, ir::scalar_type(ir::Scalar::UInt), std::move(arguments));
}

void drop_unused(Block& block) {
    Variables used;
    const auto note_use = [&](const Expr& expr) { used.insert(expr.variable); };
    for (Stmt& stmt : std::views::reverse(block)) {
        drop_unused(stmt.body);
        drop_unused(stmt.otherwise);
        for (std::size_t i = stmt.declarators.size(); i-- > 0;) {
            const auto& [variable, initializer] = stmt.declarators[i];
            if (!used.contains(variable) && (!initializer || is_pure(*initializer))) {
                stmt.declarators.erase(stmt.declarators.begin() + static_cast<std::ptrdiff_t>(i));
            } else if (initializer) {
                ir::for_each_expr(*initializer, note_use);
            }
        }
        ir::for_each_expr(stmt, note_use);
    }
    std::erase_if(block, [](const Stmt& stmt) { return stmt.is(Stmt::Kind::Declaration) && stmt.declarators.empty(); });
}

const Expr& bare_condition(const Expr& condition) {
    const bool keeps_truth = condition.is(Expr::Kind::Cast) && condition.type->is_integer() &&
                             (condition[0].type->is(ir::Scalar::Bool) ||
                              (condition.type->is(ir::Scalar::Bool) && condition[0].type->is_integer()));
    return keeps_truth || condition.is(Expr::Kind::Paren) ? bare_condition(condition[0]) : condition;
}

std::optional<Inequalities> inequalities_for(Op op, bool holds, const analysis::LinearForm& difference) {
    const Polynomial &above = difference.value, below = Polynomial() - difference.value;
    switch (op) {
    case Op::Less: return Inequalities{holds ? Inequality{below, -1} : Inequality{above}};
    case Op::LessEqual: return Inequalities{holds ? Inequality{below} : Inequality{above, -1}};
    case Op::Greater: return inequalities_for(Op::LessEqual, !holds, difference);
    case Op::GreaterEqual: return inequalities_for(Op::Less, !holds, difference);
    default: return holds == (op == Op::Equal) ? std::optional(Inequalities{{above}, {below}}) : std::nullopt;
    }
}

void note_definitions(LinearForms& forms, const Stmt& stmt, const Variables& changed) {
    for (const auto& [variable, initializer] : stmt.declarators) {
        if (initializer && !changed.contains(variable)) forms.assign(variable, *initializer);
    }
}

Tuning::Tuning(ir::Module& module, const ir::Function& kernel, const LoopFacts& facts)
    : module(module),
      ranges(kernel, facts.ranges),
      counters(facts.counters),
      positions(facts.counters),
      addressed(analysis::addressed_variables(kernel.body)) {
    // The rewrites count on it, so that a sum of two counts cannot wrap.
    constexpr analysis::Range moderate{0, 1 << 30};
    ir::for_each_stmt(kernel.body, [&](const Stmt& stmt) {
        if (!is_over_threads(stmt)) return;
        const auto least = ranges.of(begin_of(stmt)).least;
        const analysis::Range rounds{least, std::max(least, ranges.of(end_of(stmt)).greatest - 1)};
        rounds.lies_in(moderate) ? ranges.note(counter_of(stmt), rounds) : void(counters.erase(counter_of(stmt)));
    });
}

bool Tuning::is_over_threads(const Stmt& stmt) const {
    return stmt.is(Stmt::Kind::For) && !stmt.init.empty() && !stmt.init[0].declarators.empty() &&
           counters.contains(counter_of(stmt));
}

Variables Tuning::varying_in(const Stmt& loop) const {
    Variables varying = addressed;
    ir::for_each_stmt(loop, [&](const Stmt& stmt) {
        for (const ir::Declarator& one : stmt.declarators) varying.insert(one.variable);
    });
    varying.merge(analysis::changed_variables(loop.body));
    return varying;
}

LinearForms Tuning::forms_for(const Stmt& loop) const { return {counter_of(loop), varying_in(loop), ranges}; }

bool Tuning::may_be_empty(const Stmt& loop) const {
    return ranges.of(begin_of(loop)).greatest >= ranges.of(end_of(loop)).least;
}

Expr Tuning::declare_bound(const std::string& name, Expr value, const Stmt& loop, Block& out) {
    Variable* bound = module.add_variable(name, ir::scalar_type(ir::Scalar::UInt));
    const analysis::Range own = ranges.of(value),
                          room{ranges.of(begin_of(loop)).least, ranges.of(end_of(loop)).greatest};
    ranges.note(bound, own.lies_in(room) ? own : room);
    out.push_back(ir::declare(bound, std::move(value)));
    return ir::reference(bound);
}

Stmt Tuning::make_loop(const Stmt& model, Expr begin, Expr end, Block body) {
    const analysis::Range before = ranges.of(*counter_of(model));
    const auto least = std::clamp(ranges.of(begin).least, before.least, before.greatest);
    const analysis::Range rounds{least, std::clamp(ranges.of(end).greatest - 1, least, before.greatest)};
    Stmt loop = counted_loop(counter_of(model), std::move(begin), std::move(end), std::move(body));
    loop.hints = model.hints;

    std::map<const Variable*, Variable*> copies;
    ir::for_each_stmt(loop, [&](Stmt& stmt) {
        for (ir::Declarator& one : stmt.declarators) {
            Variable* copy = copies[one.variable] = &module.variables.emplace_back(*one.variable);
            if (copy->type->is_integer()) ranges.note(copy, ranges.of(*one.variable));
            for (Variables* set : {&counters, &positions, &addressed}) {
                if (set->contains(one.variable)) set->insert(copy);
            }
            one.variable = copy;
        }
    });
    ir::for_each_expr(loop, [&](Expr& expr) {
        if (copies.contains(expr.variable)) expr.variable = copies.at(expr.variable);
    });
    ranges.note(counter_of(loop), rounds);
    return loop;
}

Tuning::Interval Tuning::solve(const Stmt& loop, const LinearForms& forms, Inequalities inequalities,
                               const std::string& name, Block& out) {
    inequalities = without_implied(inequalities, forms);
    Interval interval{begin_of(loop), end_of(loop)};
    const auto tighten = [&](Expr& bound, bool is_begin, const char* word) {
        bool is_changed = false;
        for (const auto& [terms, offset] : inequalities) {
            const Polynomial slope = LinearForms::slope_of(terms), rest = LinearForms::rest_of(terms);
            if (slope.terms().empty() || (forms.range_of(slope).least > 0) != is_begin) continue;
            Expr thread = is_begin ? steps_to(forms.spell(Polynomial() - rest, -offset), slope, forms)
                                   : steps_to(forms.spell(rest, offset + 1), Polynomial() - slope, forms);
            bound = within(std::move(thread), interval.begin, interval.end);
            is_changed = true;
        }
        if (is_changed) bound = declare_bound(name + word, std::move(bound), loop, out);
    };
    tighten(interval.begin, true, "_begin");
    tighten(interval.end, false, "_end");
    for (const auto& [terms, offset] : inequalities) {
        if (!LinearForms::slope_of(terms).terms().empty()) continue;
        const Polynomial gains = terms.filtered([](const auto&, auto coefficient) { return coefficient > 0; });
        const auto wide = [](Expr side) { return ir::exactly(ir::scalar_type(ir::Scalar::Long), std::move(side)); };
        Expr holds = ir::binary(Op::GreaterEqual, wide(forms.spell(gains)), forms.spell(gains - terms, -offset));
        interval.condition =
            interval.condition ? ir::binary(Op::And, *std::move(interval.condition), std::move(holds)) : holds;
    }
    return interval;
}

}  // namespace cu2cl::passes
