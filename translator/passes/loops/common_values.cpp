#include "passes/loops/common_values.hpp"

#include <algorithm>

#include "analysis/exact_values.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/lent_addresses.hpp"

namespace cu2cl::passes {
namespace {

using analysis::is_settled;
using analysis::may_trap;
using ir::Expr;
using ir::Variable;
using Use = CommonValues::Use;

bool is_thread_id(const Expr& part) {
    return part.is(Expr::Kind::WorkItem) && (part.query == ir::Query::LocalId || part.query == ir::Query::GlobalId);
}

/// Whether it has no effect, and follows from the launch's sizes and the parts for which `is_known` holds.
template <class IsKnown>
bool follows_from(const Expr& value, Use use, const IsKnown& is_known) {
    const bool is_address = value.is(Expr::Kind::Decay) || value.is(Expr::Kind::AddressOf);
    if (is_address && value[0].variable && value[0].variable->storage != ir::Storage::Automatic) return true;
    // Each thread has its own, and an array of such pointers would hide from a compiler what they point to.
    if (is_address && ir::root_variable(value[0]) && ir::space_of_place(value[0]) == ir::Space::Private) {
        bool follows = is_known(value);
        for (const Expr* place = &value[0]; !place->variable; place = &(*place)[0])
            follows = follows && (!place->is(Expr::Kind::Index) || follows_from((*place)[1], use, is_known));
        return follows;
    }
    if (use == Use::Possible && may_trap(value)) return false;
    const bool is_formula = value.callee && analysis::formula_of(*value.callee);
    if (value.is(Expr::Kind::Cast) || value.is(Expr::Kind::Paren) || value.is(Expr::Kind::Binary) || is_formula)
        return std::ranges::all_of(value.operands, [&](const Expr& part) { return follows_from(part, use, is_known); });
    return is_settled(value) && !ir::any_expr(value, [&](const Expr& part) {
               return ((part.variable || is_thread_id(part)) && !is_known(part)) ||
                      (use == Use::Possible && may_trap(part));
           });
}

}  // namespace

void CommonValues::note_changes(const ir::Block& code) { changed_.merge(written_variables(code)); }

void CommonValues::add_changing(const Variable* variable) {
    per_block_.insert(variable);
    changing_.insert(variable);
}

bool CommonValues::is_common(const Expr& value, Use use) const {
    return follows_from(value, use, [&](const Expr& part) { return is_common(part.variable); });
}

void CommonValues::classify(const ir::Stmt& stmt, Use use) {
    const auto is_known = [&](const Expr& part) {
        return !part.variable || is_common(part.variable) || is_recomputable(part.variable);
    };
    for (const auto& [variable, initializer] : stmt.declarators) {
        if (!initializer || changed_.contains(variable) || !follows_from(*initializer, use, is_known)) continue;
        const bool is_of_block = is_common(*initializer, use);
        // Later it would come out otherwise.
        if (!is_of_block &&
            ir::any_expr(*initializer, [&](const Expr& part) { return changing_.contains(part.variable); }))
            continue;
        (is_of_block ? per_block_ : recomputable_).insert(variable);
        definitions_.emplace(variable, *initializer);
    }
}

void CommonValues::classify_loads(const ir::Stmt& stmt, const std::function<bool(const Expr&)>& may_move) {
    const auto varies = [&](const Expr& part) {
        if (part.builtin) return analysis::may_read_memory(part);
        if (part.variable && part.variable->storage == ir::Storage::Automatic) return !is_common(part.variable);
        const bool loads = part.variable || ir::root_pointer(part);
        return is_thread_id(part) || (loads && !may_move(part));
    };
    for (const auto& [variable, initializer] : stmt.declarators) {
        if (initializer && ir::has_side_effects(*initializer)) return;
        if (!initializer || changed_.contains(variable) || ir::any_expr(*initializer, varies)) continue;
        per_block_.insert(variable);
        definitions_.emplace(variable, *initializer);
    }
}

std::optional<analysis::Variables> CommonValues::counters_of(const ir::Stmt& loop, Use use) const {
    analysis::Variables changed_inside = analysis::changed_variables(loop.body), counters;
    const auto is_known = [&](const Expr& part) {
        return is_common(part.variable) || counters.contains(part.variable);
    };
    if (loop.value && ir::any_expr(*loop.value, ir::is_write)) return {};
    for (const ir::Stmt& first : loop.init) {
        if (!first.is(ir::Stmt::Kind::Declaration)) return {};
        for (const auto& [variable, initializer] : first.declarators) {
            if (changed_inside.contains(variable) || !initializer || !follows_from(*initializer, use, is_known))
                return {};
            counters.insert(variable);
        }
    }
    if (!loop.step) return counters;
    const Expr& step = *loop.step;
    if (!ir::is_write(step) || !counters.contains(step[0].variable)) return {};
    if (step.is(Expr::Kind::Assign) && !follows_from(step[1], use, is_known)) return {};
    return counters;
}

bool CommonValues::claim_counters(const ir::Stmt& loop, Use use) {
    std::optional<analysis::Variables> counters = counters_of(loop, use);
    if (counters) per_block_.merge(*counters);
    return counters.has_value();
}

bool CommonValues::claim_head(const ir::Stmt& loop, Use use) {
    const std::optional<analysis::Variables> counters = counters_of(loop, use);
    const auto is_known = [&](const Expr& part) {
        return is_common(part.variable) || counters->contains(part.variable);
    };
    return counters && (!loop.value || follows_from(*loop.value, use, is_known)) && claim_counters(loop, use);
}

void CommonValues::add_sources(analysis::Variables& variables) const {
    std::vector<const Variable*> pending(variables.begin(), variables.end());
    while (!pending.empty()) {
        const auto definition = definitions_.find(pending.back());
        pending.pop_back();
        if (definition == definitions_.end()) continue;
        ir::for_each_expr(definition->second, [&](const Expr& part) {
            if (part.variable && variables.insert(part.variable).second) pending.push_back(part.variable);
        });
    }
}

KnownValues CommonValues::known_values() const {
    const auto definition_of = [this](const Variable* variable) {
        const auto found = definitions_.find(variable);
        return found != definitions_.end() ? &found->second : nullptr;
    };
    return {definition_of, [this](const Expr& value) { return is_common(value, Use::Certain); }};
}

}  // namespace cu2cl::passes
