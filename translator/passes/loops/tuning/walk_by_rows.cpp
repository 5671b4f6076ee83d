//     for (i...) { int y = i / width, x = i % width; ... }
//
// becomes
//
//     for (each run of i in one row) { row = first / width; column = first % width; for (i...) { int y = row, ... } }
//
// Where a number is negative or could wrap, a run has one thread, which divides as it did.
#include <algorithm>
#include <bit>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/round_cutter.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;

/// Dividing by a constant costs less than starting a shorter run.
constexpr std::int64_t shortest_row = 64;

struct Division {
    const Expr* dividend;
    Expr width;
    /// By `>>` and `&`, which round a negative number otherwise.
    std::optional<std::int64_t> bits{};
    bool is_quotient = false;
};

std::optional<Division> division_in(const Expr& expr) {
    if (!expr.is(Expr::Kind::Binary) || !expr.type->is_integer() || size_of(*expr.type) < 4) return {};
    const ir::TypeRef type = ir::scalar_type(expr.type->scalar);
    if (expr.is(Op::Divide) || expr.is(Op::Remainder))
        return Division{&expr[0], ir::exactly(type, expr[1]), {}, expr.is(Op::Divide)};
    const std::int64_t right = ir::constant_value(expr[1]).value_or(0);
    const auto ones = static_cast<std::uint64_t>(right);
    const std::int64_t bits = expr.is(Op::ShiftRight)                                ? right
                              : expr.is(Op::BitAnd) && std::has_single_bit(ones + 1) ? std::popcount(ones)
                                                                                     : 0;
    if (bits == 0 || bits > 16) return {};
    return Division{&expr[0], ir::integer(1L << bits, type->scalar), bits, expr.is(Op::ShiftRight)};
}

/// Those that every thread evaluates.
void add_divisions(const Expr& expr, std::vector<Division>& found) {
    if (const auto division = division_in(expr)) found.push_back(*division);
    const bool branches = expr.is(Op::And) || expr.is(Op::Or) || expr.is(Expr::Kind::Conditional);
    for (std::size_t i = 0; i < (branches ? 1 : expr.operands.size()); ++i) add_divisions(expr[i], found);
}

Block by_rows(Tuning& tuning, const Stmt& loop, const Division& division, const Expr& first, const Expr& index) {
    const Expr& width = division.width;
    const ir::TypeRef type = ir::scalar_type(width.type->scalar);
    Block run;
    const auto declare = [&](const char* name, Expr value) {
        ir::Variable* variable = tuning.module.add_variable(name, type);
        run.push_back(ir::declare(variable, std::move(value)));
        return ir::reference(variable);
    };
    const Expr start = declare("run_index", index);
    const Expr row = declare("run_row", division.bits ? ir::binary(Op::ShiftRight, start, ir::integer(*division.bits))
                                                      : ir::binary(Op::Divide, start, width));
    const Expr column = declare("run_column", ir::binary(Op::Subtract, start, ir::binary(Op::Multiply, row, width)));
    tuning.positions.insert(row.variable);
    const Expr last = tuning.declare_bound(
        "run_end",
        call_support("cu2cl_end_of_strip",
                     {first, call_support("cu2cl_rest_of_row", {start, width, column}), end_of(loop)}),
        loop, run);

    Block body = loop.body;
    const Expr offset = ir::exactly(type, ir::binary(Op::Subtract, ir::reference(counter_of(loop)), first));
    ir::for_each_expr(body, [&](Expr& expr) {
        const auto other = division_in(expr);
        if (other && other->bits == division.bits && ir::same_expression(other->width, width) &&
            ir::same_expression(*other->dividend, *division.dividend))
            expr = other->is_quotient ? row : ir::binary(Op::Add, column, offset);
    });
    drop_unused(body);
    run.push_back(tuning.make_loop(loop, first, last, std::move(body)));
    run.push_back(ir::statement(ir::assign(first, last)));
    Stmt runs = counted_loop(first.variable, begin_of(loop), end_of(loop), std::move(run));
    runs.step.reset();
    return {std::move(runs)};
}

}  // namespace

Rewritten walk_by_rows(Tuning& tuning, const Stmt& loop) {
    const analysis::Range rounds = tuning.ranges.of(*counter_of(loop));
    if (rounds.greatest - rounds.least < warp_size - 1) return {};
    analysis::LinearForms forms = tuning.forms_for(loop);
    const Variables changed = analysis::changed_variables(loop.body);
    // As in a loop for each warp, which starts at `threadIdx.x % 32`.
    const bool has_loop = ir::any_stmt(loop.body, [](const Stmt& stmt) { return stmt.is_loop(); });
    for (std::size_t at = 0; at < loop.body.size(); ++at) {
        const Stmt& stmt = loop.body[at];
        std::vector<Division> divisions;
        if (is_pure(stmt) || stmt.is(Stmt::Kind::Expression))
            ir::for_each_own_expr(stmt, [&](const Expr& full) { add_divisions(full, divisions); });
        for (const Division& division : divisions) {
            const auto index = forms.of(*division.dividend);
            if (!index || analysis::LinearForms::slope_of(index->value) != analysis::Polynomial(1) ||
                (!index->needs.empty() && size_of(*division.width.type) != 4) || !forms.is_invariant(division.width) ||
                tuning.ranges.of(division.width).greatest < (has_loop ? warp_size : shortest_row))
                continue;
            const Expr first = ir::reference(tuning.module.add_variable("run", counter_of(loop)->type));
            tuning.ranges.note(first.variable, rounds);
            const Expr dividend = ir::exactly(ir::scalar_type(division.width.type->scalar), *division.dividend);
            if (const auto start = RoundCutter(tuning, loop, at).outside(dividend, first))
                return by_rows(tuning, loop, division, first, *start);
        }
        if (!is_pure(stmt)) break;
        note_definitions(forms, stmt, changed);
    }
    return {};
}

}  // namespace cu2cl::passes
