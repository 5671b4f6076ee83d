#include "passes/loops/tuning/round_cutter.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using ir::Variable;

/// The arrays are on the stack, of which a C66x has 10 KB.
constexpr std::uint64_t strip_bytes = 2048;
constexpr std::uint64_t shortest_strip = 32;
constexpr std::uint64_t longest_strip = 512;

}  // namespace

RoundCutter::RoundCutter(Tuning& tuning, const Stmt& loop, std::size_t at)
    : tuning_(tuning), loop_(loop), varying_(tuning.varying_in(loop)) {
    const auto cut = loop.body.begin() + static_cast<std::ptrdiff_t>(at);
    before_.assign(loop.body.begin(), cut);
    after_.assign(cut + 1, loop.body.end());
    is_possible_ = !analysis::jumps_out_of(before_).any() && !analysis::jumps_out_of(*cut).any();

    Variables later;
    for (auto stmt = cut; stmt != loop.body.end(); ++stmt)
        ir::for_each_expr(*stmt, [&](const Expr& expr) { later.insert(expr.variable); });
    const Variables changed = analysis::changed_variables(loop.body);
    Variables unknown = varying_;
    unknown.erase(counter_of(loop));
    for (const Stmt& stmt : before_) {
        for (const auto& [variable, value] : stmt.declarators) {
            is_possible_ &= !tuning.addressed.contains(variable);
            if (value && !changed.contains(variable) && analysis::is_settled(*value) && !mentions(*value, unknown)) {
                unknown.erase(variable);
                recomputed_.push_back(ir::declare(variable, value));
            } else if (later.contains(variable)) {
                is_possible_ &= !variable->type->is_array() && !variable->type->is_volatile;
                carried_.push_back(variable);
                carried_bytes_ += size_of(*variable->type);
            }
        }
    }
    is_possible_ &= carried_bytes_ * shortest_strip <= strip_bytes;
}

std::int64_t RoundCutter::strip() const {
    const analysis::Range rounds = tuning_.ranges.of(*counter_of(loop_));
    const auto all = static_cast<std::uint64_t>(rounds.greatest - rounds.least + 1);
    return static_cast<std::int64_t>(
        carries() ? std::min({all, longest_strip, std::bit_floor(strip_bytes / carried_bytes_)}) : all);
}

std::optional<Expr> RoundCutter::outside(Expr expr, const Expr& thread) const {
    constexpr std::size_t most_expressions = 100;
    for (const Stmt& stmt : std::views::reverse(recomputed_)) {
        const auto& [variable, value] = stmt.declarators[0];
        if (value && variable->type->is_integer()) substitute(expr, variable, as_value_of(variable->type, *value));
        if (count_expressions({ir::statement(expr)}) > most_expressions) return {};
    }
    Variables unknown = varying_;
    unknown.erase(counter_of(loop_));
    if (!analysis::is_settled(expr) || mentions(expr, unknown) || ir::any_expr(expr, analysis::may_trap)) return {};
    substitute(expr, counter_of(loop_), ir::exactly(counter_of(loop_)->type, thread));
    return expr;
}

std::optional<Expr> RoundCutter::common(const Expr& expr) const {
    std::optional<Expr> value = outside(expr, ir::reference(counter_of(loop_)));
    return value && !mentions(*value, {counter_of(loop_)}) ? value : std::nullopt;
}

Block RoundCutter::assemble(const Middle& middle, std::optional<Expr> batch) {
    const analysis::Range rounds = tuning_.ranges.of(*counter_of(loop_));
    if (!batch && strip() <= rounds.greatest - rounds.least) batch = ir::integer(strip());
    Block out;
    Expr first = begin_of(loop_), last = end_of(loop_);
    if (batch) {
        first = ir::reference(tuning_.module.add_variable("strip", counter_of(loop_)->type));
        tuning_.ranges.note(first.variable, rounds);
        last =
            tuning_.declare_bound("strip_end", call_support("cu2cl_end_of_strip", {first, *batch, last}), loop_, out);
    }

    Expr slot = ir::reference(counter_of(loop_));
    if (ir::constant_value(first) != 0) slot = ir::binary(Op::Subtract, std::move(slot), first);
    std::map<const Variable*, Expr> elements;
    for (const Variable* variable : carried_) {
        Variable* array = tuning_.module.add_variable(
            variable->name, ir::array_of(ir::unqualified(variable->type), static_cast<std::uint64_t>(strip())));
        out.push_back(ir::declare(array));
        elements[variable] = ir::index(ir::decay(ir::reference(array)), slot);
    }
    const auto loop_over = [&](Block body, const Expr& end) {
        for (const auto& [variable, element] : elements) substitute(body, variable, element);
        drop_unused(body);
        return tuning_.make_loop(loop_, first, end, std::move(body));
    };
    const Part part = [&](Block body, const Expr& end) {
        body.insert(body.begin(), recomputed_.begin(), recomputed_.end());
        return loop_over(std::move(body), end);
    };
    const auto add_unless_idle = [&](Stmt loop) {
        if (!std::ranges::all_of(loop.body, [](const Stmt& stmt) { return is_pure(stmt); }))
            return out.push_back(std::move(loop));
        // Its comments stay.
        std::ranges::copy_if(loop.body, std::back_inserter(out),
                             [](const Stmt& stmt) { return stmt.is(Stmt::Kind::Empty); });
    };

    Block start;
    for (Stmt& stmt : before_) {
        const auto is_carried = [&](const ir::Declarator& one) { return elements.contains(one.variable); };
        if (std::ranges::none_of(stmt.declarators, is_carried)) {
            start.push_back(stmt);
            continue;
        }
        if (!stmt.trivia.leading.empty()) start.emplace_back().trivia = stmt.trivia;
        for (const ir::Declarator& one : stmt.declarators) {
            if (!is_carried(one)) start.push_back(ir::declare(one.variable, one.initializer));
            if (is_carried(one) && one.initializer)
                append(start, ir::store(tuning_.module, elements.at(one.variable), *one.initializer));
        }
    }
    add_unless_idle(loop_over(std::move(start), last));
    append(out, middle(first, last, part));
    add_unless_idle(part(after_, last));
    if (!batch) return out;

    Stmt strips = counted_loop(first.variable, begin_of(loop_), end_of(loop_), std::move(out));
    strips.step = ir::assign(first, *batch, Op::Add);
    return {std::move(strips)};
}

}  // namespace cu2cl::passes
