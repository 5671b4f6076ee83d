// A shuffle through an array loads across two recent stores, which stalls a processor. Once the loops over lanes and
// over distances are unrolled, the compiler keeps the lanes in registers, and drops those that a reduction never uses.
#include <algorithm>

#include "analysis/counted_values.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Stmt;

/// Expressions in a kernel's unrolled loops. They add about a second to its build.
constexpr std::int64_t most_unrolled = 40000;

bool is_over_lanes(const Stmt& stmt) {
    return stmt.is_loop() && stmt.value &&
           ir::any_expr(*stmt.value, [](const Expr& expr) { return is(expr, Id::WarpSize); });
}

class Unroller {
public:
    Unroller(const ir::Block& body, FloatUnit unit) : definitions_(body), unit_(unit) {}

    void visit(ir::Block& block) {
        for (Stmt& stmt : block) {
            const bool is_over_warps = stmt.is_loop() && !stmt.body.empty() && !stmt.body[0].declarators.empty() &&
                                       stmt.body[0].declarators[0].initializer &&
                                       is(*stmt.body[0].declarators[0].initializer, Id::WarpLanes);
            if (!is_over_warps) {
                visit(stmt.body);
                visit(stmt.otherwise);
            } else if (ir::any_expr(stmt, is_shuffle)) {
                std::vector<Stmt*> loops;
                const std::int64_t size = choose(stmt.body, loops);
                if (size > budget_) continue;
                budget_ -= size;
                for (Stmt* loop : loops) loop->hints.unroll = ir::LoopHints::fully;
            }
        }
    }

private:
    /// Returns their size once they are unrolled.
    std::int64_t choose(ir::Block& block, std::vector<Stmt*>& loops) const {
        std::int64_t total = 0;
        for (Stmt& stmt : block) {
            if (is_over_lanes(stmt)) {
                if (!is_worth_unrolling(stmt)) continue;
                ir::for_each_expr(stmt.body, [&](const Expr& /*expr*/) { total += warp_size; });
                // One that has lost its unread lanes is vectorised better as a loop, once its distance is known.
                const auto is_narrowed = [](const Expr& expr) { return is(expr, Id::ThreadsBelow); };
                if (unit_ == FloatUnit::Scalar || !ir::any_expr(*stmt.value, is_narrowed)) loops.push_back(&stmt);
                continue;
            }
            const std::int64_t inside = choose(stmt.body, loops) + choose(stmt.otherwise, loops);
            const std::int64_t rounds = inside != 0 && ir::any_expr(stmt, is_shuffle)
                                            ? std::ssize(analysis::counted_values(stmt, definitions_))
                                            : 0;
            if (rounds != 0) loops.push_back(&stmt);
            total += inside * std::max<std::int64_t>(rounds, 1);
        }
        return total;
    }

    /// Any other is better left to the vectoriser.
    static bool is_worth_unrolling(const Stmt& loop) {
        const auto is_costly = [](const Expr& expr) {
            return expr.callee || (ir::is_place(expr) && ir::space_of_place(expr) == ir::Space::Global);
        };
        // A mask leaves a branch for each lane.
        return !ir::any_stmt(loop.body, [](const Stmt& stmt) { return stmt.is_loop() || stmt.is_jump(); }) &&
               (ir::any_expr(loop, is_shuffle) || !ir::any_expr(loop, is_costly));
    }

    analysis::Definitions definitions_;
    FloatUnit unit_;
    std::int64_t budget_ = most_unrolled;
};

}  // namespace

void unroll_shuffles(ir::Module& module, FloatUnit unit) {
    for (const ir::Kernel& kernel : module.kernels) Unroller(kernel.body->body, unit).visit(kernel.body->body);
}

}  // namespace cu2cl::passes
