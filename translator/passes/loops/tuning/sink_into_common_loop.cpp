//     for (t...) { int sum = 0; for (k = 0; k < taps; k++) sum += h[k] * x[t + k]; y[t] = sum; }
//
// becomes
//
//     for (t...) sum[t] = 0;  for (k = 0; k < taps; k++) for (t...) sum[t] += h[k] * x[t + k];  for (t...) y[t] =
//     sum[t];
//
// Only an innermost loop is vectorised. Scalar code is better off with its sum in a register, so this is for integers.
#include <algorithm>

#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/round_cutter.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;

/// How the addresses in a loop's body move from one thread to the next. It only guides a choice.
class Strides {
public:
    explicit Strides(const Stmt& loop) : counter_(counter_of(loop)), definitions_(loop.body) {
        for (const Stmt& stmt : loop.body) {
            for (const ir::Declarator& one : stmt.declarators) of_thread_.insert(one.variable);
        }
    }

    /// Nothing if it is irregular.
    std::optional<std::int64_t> of(const Expr& expr) const {
        if (expr.variable == counter_) return 1;
        if (const Expr* definition = definitions_.of(expr.variable);
            definition && !mentions(*definition, {expr.variable}))
            return of(*definition);
        if (of_thread_.contains(expr.variable)) return {};
        std::vector<std::int64_t> parts;
        for (const Expr& operand : expr.operands) {
            const auto part = of(operand);
            if (!part) return {};
            parts.push_back(*part);
        }
        if (std::ranges::count(parts, 0) == std::ssize(parts)) return 0;
        if (expr.is(Expr::Kind::Cast) || expr.is(Expr::Kind::Paren)) return parts[0];
        if (expr.is(Op::Add) || expr.is(Op::Subtract))
            return expr.is(Op::Add) ? parts[0] + parts[1] : parts[0] - parts[1];
        return {};
    }

private:
    const ir::Variable* counter_;
    analysis::Definitions definitions_;
    Variables of_thread_;
};

bool is_vector_work(const Expr& expr) {
    if (expr.type->is_floating() || expr.type->is_volatile || expr.is(Expr::Kind::Log) || analysis::may_trap(expr))
        return false;
    if (expr.builtin) return expr.builtin->is_instruction;
    return !expr.callee || (!ir::any_stmt(expr.callee->body, [](const Stmt& stmt) { return stmt.is_loop(); }) &&
                            !ir::any_expr(expr.callee->body, [](const Expr& part) { return !is_vector_work(part); }));
}

bool suits_vectors(const Stmt& loop, const Stmt& inner) {
    const Strides strides(loop);
    bool walks = false;
    const auto is_unsuitable = [&](const Expr& expr) {
        if (!expr.is(Expr::Kind::Index) && !expr.is(Expr::Kind::Deref)) return !is_vector_work(expr);
        const auto row = strides.of(expr[0]), column = expr.is(Expr::Kind::Index) ? strides.of(expr[1]) : 0;
        if (!row || !column || !is_vector_work(expr)) return true;
        walks |= *row + *column == 1;
        return *row + *column != 0 && *row + *column != 1;
    };
    return !ir::any_expr(inner.body, is_unsuitable) && walks;
}

/// The loop without its body, if all threads count alike and its head means the same outside the loop over them.
std::optional<Stmt> common_head(const Tuning& tuning, const Stmt& loop, const Stmt& inner) {
    if (!inner.is(Stmt::Kind::For) || inner.init.empty() || inner.init[0].declarators.size() != 1 || !inner.value ||
        !inner.step || !ir::is_write(*inner.step) || (*inner.step)[0].variable != counter_of(inner) ||
        analysis::jumps_out_of(inner.body).breaks ||
        analysis::changed_variables(inner.body).contains(counter_of(inner)))
        return {};
    Variables varying = tuning.varying_in(loop);
    varying.erase(counter_of(inner));
    const auto is_common = [&](const Expr& expr) {
        return analysis::is_settled(expr) && !mentions(expr, varying) && !ir::any_expr(expr, analysis::may_trap);
    };
    const auto& first = inner.init[0].declarators[0].initializer;
    if (!first || !is_common(*first) || !is_common(*inner.value) ||
        !std::ranges::all_of(inner.step->operands, is_common))
        return {};
    Stmt head = inner;
    head.body.clear();
    head.braced = true;
    head.hints = {};
    return head;
}

}  // namespace

Rewritten sink_into_common_loop(Tuning& tuning, const Stmt& loop) {
    const analysis::Range rounds = tuning.ranges.of(*counter_of(loop));
    if (rounds.greatest - rounds.least < warp_size - 1) return {};
    for (std::size_t at = 0; at < loop.body.size(); ++at) {
        const Stmt& inner = loop.body[at];
        if (!inner.is_loop() || will_be_unrolled(inner)) continue;
        std::optional<Stmt> head = common_head(tuning, loop, inner);
        if (!head || !suits_vectors(loop, inner)) continue;
        RoundCutter cutter(tuning, loop, at);
        if (!cutter.is_possible()) continue;
        Block out = cutter.assemble([&](const Expr& /*first*/, const Expr& last, const RoundCutter::Part& part) {
            head->body = {part(inner.body, last)};
            return Block{*head};
        });
        // Without a thread, nobody goes round it.
        if (!tuning.may_be_empty(loop) || cutter.strip() <= rounds.greatest - rounds.least) return out;
        return Block{ir::if_then(ir::binary(Op::Less, begin_of(loop), end_of(loop)), std::move(out))};
    }
    return {};
}

}  // namespace cu2cl::passes
