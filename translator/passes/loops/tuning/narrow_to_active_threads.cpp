//     for (t = 0; t < size; t++) { int i = start + t; if (i < n && y < height) ... }
//
// becomes
//
//     if (y < height) for (t = 0; t < min(n - start, size); t++) { int i = start + t; ... }
//
// but only where the index provably does not wrap, since the threads that pass could else be two runs.
#include <algorithm>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Inequalities;
using analysis::LinearForms;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using Kind = Stmt::Kind;

/// One of the things that a thread needs to pass.
struct Term {
    const Expr* test;
    bool holds;

    Expr spelt() const { return holds ? *test : ir::logical_not(*test); }
};

/// `truths` are the definitions of variables that stand for a condition.
void add_terms(const Expr& condition, bool holds, const std::map<const ir::Variable*, const Expr*>& truths,
               std::vector<Term>& terms) {
    const Expr& test = bare_condition(condition);
    if (truths.contains(test.variable)) return add_terms(*truths.at(test.variable), holds, truths, terms);
    if (test.is(Op::Not)) return add_terms(test[0], !holds, truths, terms);
    if (!test.is(holds ? Op::And : Op::Or)) return terms.push_back({&test, holds});
    for (const Expr& side : test.operands) add_terms(side, holds, truths, terms);
}

/// They hold for exactly the threads for which the term does.
std::optional<Inequalities> bounds_from(LinearForms& forms, const Term& term) {
    const Expr& test = *term.test;
    const bool compares = test.is(Expr::Kind::Binary) && ir::is_comparison(test.op);
    if (!compares && !test.type->is_integer()) return {};
    const auto difference = compares ? forms.difference(test[0], test[1]) : forms.of(test);
    if (!difference || !difference->needs.empty() || LinearForms::slope_of(difference->value).terms().empty())
        return {};
    if (!forms.for_all_rounds({difference->value})) return {};
    return inequalities_for(compares ? test.op : Op::NotEqual, term.holds, *difference);
}

/// The m of `t % m == 0`, if it is positive.
std::optional<Expr> step_from(const Tuning& tuning, LinearForms& forms, const Term& term) {
    const Expr& test = *term.test;
    if (!test.is(term.holds ? Op::Equal : Op::NotEqual) || ir::constant_value(test[1]) != 0) return {};
    const Expr& rest = ir::as_printed(test[0]);
    if (!rest.is(Op::Remainder) || !forms.is_invariant(rest[1])) return {};
    const auto dividend = forms.of(rest[0]);
    const bool is_counter =
        dividend && dividend->needs.empty() && dividend->value == analysis::Polynomial::of(LinearForms::counter);
    return is_counter && tuning.ranges.of(rest[1]).lies_in({1, 1 << 30}) ? std::optional(rest[1]) : std::nullopt;
}

void add_to(std::optional<Expr>& all, Expr one) {
    all = all ? ir::binary(Op::And, *std::move(all), std::move(one)) : std::move(one);
}

bool only_continues(const Stmt& stmt) {
    return stmt.is(Kind::Continue) || (stmt.is(Kind::Block) && stmt.body.size() == 1 && only_continues(stmt.body[0]));
}

class Narrower {
public:
    Narrower(Tuning& tuning, const Stmt& loop) : tuning_(tuning), loop_(loop), forms_(tuning.forms_for(loop)) {}

    Rewritten run() {
        const Block& body = loop_.body;
        const Variables changed = analysis::changed_variables(body);
        std::map<const ir::Variable*, const Expr*> truths;
        for (auto stmt = body.begin(); stmt != body.end(); ++stmt) {
            note_definitions(forms_, *stmt, changed);
            for (const auto& [variable, value] : stmt->declarators) {
                if (value && variable->type->is(ir::Scalar::Bool) && !changed.contains(variable) &&
                    analysis::is_settled(*value) && !mentions(*value, changed))
                    truths[variable] = &*value;
            }
            if (is_pure(*stmt)) continue;
            if (!stmt->is(Kind::If) || !stmt->otherwise.empty() || !stmt->value) return {};
            const bool leaves = stmt->body.size() == 1 && only_continues(stmt->body[0]);
            if (!leaves && !std::all_of(stmt + 1, body.end(), [](const Stmt& later) { return is_pure(later); }))
                return {};
            std::vector<Term> terms;
            add_terms(*stmt->value, !leaves, truths, terms);
            if (sort_out(terms)) return narrowed(stmt, leaves);
            // A thread that leaves has done nothing, so a later test may still serve.
            if (!leaves || !is_pure(*stmt->value)) return {};
            kept_.reset();
        }
        return {};
    }

private:
    /// Returns whether any term is taken out of the loop.
    bool sort_out(const std::vector<Term>& terms) {
        bool has_acted = false;
        for (const Term& term : terms) {
            has_acted |= !is_pure(*term.test);
            const auto bounds = has_acted ? std::nullopt : bounds_from(forms_, term);
            if (bounds) {
                bounds_.insert(bounds_.end(), bounds->begin(), bounds->end());
            } else if (!has_acted && forms_.is_invariant(*term.test)) {
                add_to(common_, term.spelt());
            } else {
                add_to(kept_, term.spelt());
            }
        }
        if (terms.size() == 1 && kept_ && !has_acted && ir::constant_value(begin_of(loop_)) == 0) {
            step_ = step_from(tuning_, forms_, terms[0]);
            if (step_) kept_.reset();
        }
        return !bounds_.empty() || common_ || step_;
    }

    Block narrowed(Block::const_iterator guard, bool leaves) {
        Block body(loop_.body.begin(), guard);
        if (kept_) {
            body.emplace_back(*guard).value = leaves ? ir::logical_not(*kept_) : *kept_;
        } else {
            if (!guard->trivia.leading.empty()) body.emplace_back().trivia = guard->trivia;
            if (!leaves) append(body, guard->body);
        }
        body.insert(body.end(), guard + 1, loop_.body.end());
        drop_unused(body);

        // The region may have got its limit from the same test.
        const Expr& end = end_of(loop_);
        const bool is_limited = is(end, builtins::Id::ThreadsBelow) && end[0].is(Expr::Kind::Cast);
        if (const auto limit = is_limited ? forms_.of(end[0][0]) : std::nullopt; limit && limit->needs.empty()) {
            const analysis::Polynomial below = limit->value - analysis::Polynomial::of(LinearForms::counter);
            std::erase_if(bounds_, [&](const auto& one) { return one.terms == below && one.offset == -1; });
        }
        Block out;
        const Tuning::Interval active = tuning_.solve(loop_, forms_, bounds_, "active", out);
        Stmt loop = tuning_.make_loop(loop_, active.begin, active.end, body);
        if (step_) {
            loop.step = ir::assign(ir::reference(counter_of(loop)), *step_, Op::Add);
            tuning_.counters.erase(counter_of(loop));
        } else if (!out.empty() && ir::same_expression(active.begin, begin_of(loop_)) && is_row_of_tile(loop)) {
            Stmt choice = ir::make(Kind::If, ir::binary(Op::Equal, active.end, end),
                                   {tuning_.make_loop(loop_, active.begin, end, body)});
            choice.otherwise = {std::move(loop)};
            loop = std::move(choice);
        }
        out.push_back(std::move(loop));
        return common_ ? Block{ir::if_then(*common_, std::move(out))} : out;
    }

    /// Such a loop is over in a few rounds, so it is worth a copy for whole rows, whose length the compiler knows.
    bool is_row_of_tile(const Stmt& loop) const {
        constexpr std::size_t largest_body = 50;
        const auto is_row = [&](const Expr& expr) {
            return expr.variable && tuning_.positions.contains(expr.variable) && forms_.is_invariant(expr) &&
                   expr.variable != counter_of(loop);
        };
        return ir::constant_value(begin_of(loop_)) == 0 && end_of(loop_).variable &&
               tuning_.ranges.of(end_of(loop_)).lies_in({1, cuda_max_threads}) &&
               count_expressions(loop.body) <= largest_body && !ir::has_statement(loop.body, Kind::For) &&
               ir::any_expr(loop.body, is_row);
    }

    Tuning& tuning_;
    const Stmt& loop_;
    LinearForms forms_;
    Inequalities bounds_;
    /// The terms that are the same for all threads, and those that stay in the loop.
    std::optional<Expr> common_;
    std::optional<Expr> kept_;
    std::optional<Expr> step_;
};

}  // namespace

bool can_narrow(LinearForms& forms, const Expr& condition) {
    std::vector<Term> terms;
    add_terms(condition, true, {}, terms);
    return is_pure(condition) &&
           std::ranges::any_of(terms, [&](const Term& term) { return bounds_from(forms, term).has_value(); });
}

Rewritten narrow_to_active_threads(Tuning& tuning, const Stmt& loop) { return Narrower(tuning, loop).run(); }

}  // namespace cu2cl::passes
