//     for (t...) for (i = start + t; i < n; i += stride) ...
//
// becomes
//
//     for (i_first = start; i_first < n; i_first += stride) for (each t below n - i_first) { i = i_first + t; ... }
//
// Each thread still takes its own rounds in order. Where an index could wrap, a strip has one thread, for which the
// second form is the first.
#include <algorithm>

#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/round_cutter.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// Below this, the threads' rounds overlap, and they are no stride.
constexpr std::int64_t shortest_stride = 16;

/// Makes a for loop of `int i = ...; while (i < n) { ...; i += stride; }`. Returns whether the loop now has that form.
bool gather_head(Block& body, std::size_t at) {
    Stmt& loop = body[at];
    if (loop.is(Kind::While) && !loop.body.empty() && !analysis::jumps_out_of(loop.body).continues) {
        if (loop.body.size() == 1 && loop.body[0].is(Kind::Block)) loop.body = Block(std::move(loop.body[0].body));
        if (loop.body.empty() || !loop.body.back().is(Kind::Expression)) return false;
        loop.kind = Kind::For;
        loop.step = std::move(loop.body.back().value);
        loop.body.pop_back();
        loop.braced = true;
    }
    if (!loop.is(Kind::For) || !loop.step || !loop.step->is(Expr::Kind::Assign) || !(*loop.step)[0].variable)
        return false;
    Variable* index = (*loop.step)[0].variable;
    if (!loop.init.empty()) return loop.init[0].declarators.size() == 1 && counter_of(loop) == index;

    const auto is_index = [&](const Expr& expr) { return expr.variable == index; };
    const auto uses = [&](const Stmt& stmt) { return ir::any_expr(stmt, is_index); };
    const Variables changed = analysis::changed_variables(body);
    if (std::ranges::count_if(body, uses) != 1) return false;
    for (std::size_t i = 0; i < at; ++i) {
        auto& declared = body[i].declarators;
        const auto found = std::ranges::find(declared, index, &ir::Declarator::variable);
        if (found == declared.end()) continue;
        if (!found->initializer || !analysis::is_settled(*found->initializer) || mentions(*found->initializer, changed))
            return false;
        loop.init = {ir::declare(index, found->initializer)};
        declared.erase(found);
        if (declared.empty()) body[i].kind = Kind::Empty;
        return true;
    }
    return false;
}

/// Whether each thread starts one after the last, but for wrapping in the index's own type.
bool starts_in_order(const Tuning& tuning, const Stmt& loop, std::size_t at) {
    analysis::LinearForms forms = tuning.forms_for(loop);
    const Variables changed = analysis::changed_variables(loop.body);
    for (std::size_t i = 0; i < at; ++i) note_definitions(forms, loop.body[i], changed);
    const auto start = forms.of(begin_of(loop.body[at]));
    // In 32 bits, whatever has wrapped on the way still counts up by one.
    return start && analysis::LinearForms::slope_of(start->value) == analysis::Polynomial(1) &&
           (start->needs.empty() || size_of(*counter_of(loop.body[at])->type) == 4);
}

Rewritten turn_inside_out(Tuning& tuning, const Stmt& loop, std::size_t at) {
    const Stmt& inner = loop.body[at];
    Variable* index = counter_of(inner);
    if (!inner.value || !inner.step || !inner.init[0].declarators[0].initializer) return {};
    const Expr &test = bare_condition(*inner.value), &step = *inner.step;
    if (!test.is(Op::Less) || ir::as_printed(test[0]).variable != index || !test[0].type->is_integer() ||
        !index->type->is_integer() || size_of(*index->type) < 4 || step.op != Op::Add || !step[1].type->is_integer() ||
        tuning.ranges.of(step[1]).greatest < shortest_stride || analysis::jumps_out_of(inner.body).breaks ||
        analysis::changed_variables(inner.body).contains(index) || !starts_in_order(tuning, loop, at))
        return {};
    RoundCutter cutter(tuning, loop, at);
    const ir::TypeRef type = ir::unqualified(index->type), compared = ir::scalar_type(test[0].type->scalar);
    const auto start_of = [&](const Expr& thread) {
        return cutter.outside(ir::exactly(type, begin_of(inner)), thread);
    };
    const auto limit = cutter.common(ir::exactly(compared, test[1]));
    const auto stride = cutter.common(ir::exactly(ir::unqualified(step[1].type), step[1]));
    const auto start = start_of(begin_of(loop));
    if (!cutter.is_possible() || !limit || !stride || !start) return {};

    Variable* batch = tuning.module.add_variable("batch", counter_of(loop)->type);
    Block out{ir::declare(batch, call_support("cu2cl_batch", {*start, *limit, *stride, ir::integer(cutter.strip())}))};
    const auto rounds = [&](const Expr& first, const Expr& last, const RoundCutter::Part& part) {
        const Expr lead = ir::reference(tuning.module.add_variable(index->name + "_first", type));
        const ir::TypeRef count = ir::scalar_type(size_of(*compared) == 8 ? ir::Scalar::ULong : ir::Scalar::UInt);
        Expr left =
            ir::binary(Op::Subtract, ir::exactly(count, *limit), ir::exactly(count, ir::exactly(compared, lead)));
        Block round;
        const Expr end =
            tuning.declare_bound("round_end", call_support("cu2cl_end_of_strip", {first, left, last}), loop, round);
        Expr offset = ir::exactly(type, ir::binary(Op::Subtract, ir::reference(counter_of(loop)), first));
        Block body{ir::declare(index, ir::binary(Op::Add, lead, std::move(offset)))};
        append(body, inner.body);
        round.push_back(part(std::move(body), end));

        Stmt walk = counted_loop(lead.variable, start_of(first).value_or(*start), *limit, std::move(round));
        walk.value = ir::binary(Op::Less, ir::implicit_cast(compared, lead), *limit);
        walk.step = ir::assign(lead, *stride, Op::Add);
        walk.trivia = inner.trivia;
        return Block{std::move(walk)};
    };
    append(out, cutter.assemble(rounds, ir::reference(batch)));
    return out;
}

}  // namespace

Rewritten walk_in_memory_order(Tuning& tuning, const Stmt& loop) {
    for (std::size_t at = 0; at < loop.body.size(); ++at) {
        if (!loop.body[at].is_loop()) continue;
        Stmt plain = loop;
        if (Rewritten out = gather_head(plain.body, at) ? turn_inside_out(tuning, plain, at) : std::nullopt) return out;
    }
    return {};
}

}  // namespace cu2cl::passes
