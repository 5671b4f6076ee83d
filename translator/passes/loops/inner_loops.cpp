#include <algorithm>

#include "analysis/exact_values.hpp"
#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Stmt;

/// Expressions in a loop once it is unrolled.
constexpr std::int64_t most_unrolled = 4000;
constexpr std::int64_t most_rounds = 32;

std::optional<std::int64_t> signed_value(const Expr& expr) {
    const Expr& bare = ir::without_parens(expr);
    if (!bare.is(ir::Op::Negate) || !bare.type->is_signed()) return ir::constant_value(bare);
    const std::optional<std::int64_t> magnitude = ir::constant_value(bare[0]);
    return magnitude ? std::optional(-*magnitude) : std::nullopt;
}

/// Of `for (int i = a; i < b; i++)` with constant a and b; else zero.
std::int64_t rounds_of(const Stmt& loop) {
    if (!loop.is(Stmt::Kind::For) || !loop.value || !loop.step || loop.init.empty()) return 0;
    const Stmt& init = loop.init[0];
    const Expr& test = ir::without_parens(*loop.value);
    if (!test.is(ir::Op::Less) && !test.is(ir::Op::LessEqual)) return 0;
    const ir::Variable* counter = ir::as_printed(test[0]).variable;
    const bool counts = loop.step->is(ir::Op::PreIncrement) || loop.step->is(ir::Op::PostIncrement);
    if (!counter || !counts || (*loop.step)[0].variable != counter) return 0;
    std::optional<std::int64_t> first;
    for (const auto& [variable, initializer] : init.declarators) {
        if (variable == counter && initializer) first = signed_value(*initializer);
    }
    if (init.value && init.value->is(Expr::Kind::Assign) && (*init.value)[0].variable == counter)
        first = signed_value((*init.value)[1]);
    const std::optional<std::int64_t> last = signed_value(test[1]);
    return first && last ? *last - *first + (test.is(ir::Op::LessEqual) ? 1 : 0) : 0;
}

/// Returns the expressions in the block once it is unrolled; more than may be unrolled if a loop stays.
std::int64_t unroll_in(ir::Block& block) {
    std::int64_t total = 0;
    for (Stmt& stmt : block) {
        std::int64_t size = unroll_in(stmt.body) + unroll_in(stmt.otherwise);
        ir::for_each_own_expr(stmt, [&](const Expr& full) { ir::for_each_expr(full, [&](const Expr&) { ++size; }); });
        if (stmt.is_loop()) {
            const std::int64_t rounds = rounds_of(stmt);
            const bool is_short = rounds > 0 && rounds <= most_rounds && rounds * size <= most_unrolled;
            if (is_short && !stmt.hints.unroll && !analysis::Synchronization().is_in(stmt))
                stmt.hints.unroll = ir::LoopHints::fully;
            size = is_short ? rounds * size : most_unrolled + 1;
        }
        total += size;
    }
    return total;
}

struct Unroller {
    /// Returns the most copies of a statement that there are then; more than any limit if a loop stays.
    std::int64_t visit(ir::Block& block) const {
        std::int64_t all = 1;
        for (Stmt& stmt : block) {
            std::int64_t copies = std::max(visit(stmt.body), visit(stmt.otherwise));
            ir::for_each_own_expr(stmt, [&](const Expr& full) {
                ir::for_each_expr(full, [&](const Expr& expr) {
                    if (expr.callee) copies = std::max(copies, of_calls.at(expr.callee));
                });
            });
            if (stmt.is_loop()) {
                const std::int64_t rounds = analysis::constant_rounds(stmt, definitions, most / copies);
                const bool fits = rounds > 0 && !analysis::Synchronization().is_in(stmt);
                if (fits && !stmt.hints.unroll) stmt.hints.unroll = ir::LoopHints::fully;
                copies = fits && stmt.hints.unroll == ir::LoopHints::fully ? rounds * copies : INT32_MAX;
            }
            all = std::max(all, copies);
        }
        return all;
    }

    std::int64_t most;
    analysis::Definitions definitions;
    const std::map<const ir::Function*, std::int64_t>& of_calls;
};

/// Whether a compiler can vectorise it.
bool is_simple(const Expr& expr) {
    if (expr.builtin) return expr.builtin->is_instruction;
    if (!expr.callee) return !expr.is(Expr::Kind::Log);
    return !ir::any_stmt(expr.callee->body, [](const Stmt& stmt) { return stmt.is_loop(); }) &&
           !ir::any_expr(expr.callee->body, [](const Expr& inner) { return !is_simple(inner); });
}

/// Whether it counts in its head alone, the same in all threads, and holds no loop that would stay inside.
bool is_worth_interleaving(const Stmt& loop, const analysis::Uniformity& uniformity) {
    const auto stays_inside = [&](const Stmt& stmt) {
        return stmt.is_jump() || (stmt.is_loop() && (uniformity.diverges(stmt) || !stmt.is(Stmt::Kind::For)));
    };
    return loop.is(Stmt::Kind::For) && loop.value && !ir::has_side_effects(*loop.value) &&
           (loop.hints.unroll != ir::LoopHints::fully || rounds_of(loop) == 0) && !ir::any_stmt(loop, stays_inside) &&
           !ir::any_expr(loop, [](const Expr& expr) { return !is_simple(expr); });
}

void interleave_in(ir::Block& body, const analysis::Uniformity& uniformity) {
    for (Stmt& stmt : body) {
        if (analysis::Synchronization(analysis::Synchronization::Scope::Block).is_in(stmt)) {
            interleave_in(stmt.body, uniformity);
            interleave_in(stmt.otherwise, uniformity);
        } else if (is_worth_interleaving(stmt, uniformity)) {
            interleave_in(stmt.body, uniformity);
            stmt.hints = {};
            stmt.body.push_back(ir::statement(ir::call_builtin(builtins::Id::SyncThreads, ir::void_type(), {})));
            stmt.braced = true;
        } else if (uniformity.divergent_jumps(stmt).any()) {
            return;
        }
    }
}

}  // namespace

void unroll_short_loops(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) unroll_in(function->body);
}

void unroll_inner_loops(ir::Module& module, const FpgaChoices& choices) {
    // A helper that several kernels call follows the lowest of their limits.
    std::map<const ir::Function*, std::int64_t> limits, copies;
    for (const ir::Kernel& kernel : module.kernels) {
        const std::int64_t wanted = choices(kernel).inner_copies;
        for (const ir::Function* function : ir::call_tree(kernel.body)) {
            std::int64_t& limit = limits.emplace(function, wanted).first->second;
            limit = std::min(limit, wanted);
        }
    }
    for (ir::Function* function : ir::reachable_functions(module))
        copies[function] =
            Unroller{limits.at(function), analysis::Definitions(function->body), copies}.visit(function->body);
}

bool will_be_unrolled(const Stmt& loop) {
    return !ir::any_stmt(loop, [](const Stmt& stmt) {
        return stmt.is_loop() && (stmt.hints.unroll != ir::LoopHints::fully || rounds_of(stmt) == 0);
    });
}

void interleave_loops(ir::Function& kernel) {
    interleave_in(kernel.body, analysis::Uniformity(kernel, analysis::Uniformity::Among::Block));
}

}  // namespace cu2cl::passes
