// A shuffle through an array loads across two recent stores, which stalls a processor. Once the loops over lanes and
// over distances are unrolled, the compiler keeps the lanes in registers, and drops those that a reduction never uses.
#include <algorithm>

#include "analysis/variables.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Op;
using ir::Stmt;

/// Expressions in a kernel's unrolled loops. They add about a second to its build.
constexpr std::int64_t most_unrolled = 40000;
constexpr std::int64_t most_rounds = 6;

bool is_shuffle(const Expr& expr) {
    return is(expr, Id::FromAbove) || is(expr, Id::FromBelow) || is(expr, Id::FromAcross) || is(expr, Id::FromLane);
}

bool is_over_lanes(const Stmt& stmt) {
    return stmt.is_loop() && stmt.value &&
           ir::any_expr(*stmt.value, [](const Expr& expr) { return is(expr, Id::WarpSize); });
}

class Unroller {
public:
    explicit Unroller(const ir::Block& body) : definitions_(body) {}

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
                loops.push_back(&stmt);
                continue;
            }
            const std::int64_t inside = choose(stmt.body, loops) + choose(stmt.otherwise, loops);
            const std::int64_t rounds = inside != 0 && ir::any_expr(stmt, is_shuffle) ? rounds_of(stmt) : 0;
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

    /// Of a loop that counts through a few constants; else 0.
    std::int64_t rounds_of(const Stmt& loop) const {
        if (!loop.value || !loop.step || loop.init.empty() || loop.init[0].declarators.size() != 1) return 0;
        const auto& [counter, first] = loop.init[0].declarators[0];
        const Expr& step = *loop.step;
        const Expr& test = loop.value->is(Op::And) ? (*loop.value)[1] : *loop.value;
        std::optional<std::int64_t> value = first ? evaluate(*first, counter, 0) : std::nullopt;
        for (std::int64_t rounds = 0; value && rounds <= most_rounds; ++rounds) {
            const std::optional<std::int64_t> goes_on = evaluate(test, counter, *value);
            if (!goes_on || *goes_on == 0) return goes_on ? rounds : 0;
            const std::optional<std::int64_t> amount = ir::is_step(step) ? 1 : evaluate(step[1], counter, *value);
            value = amount ? apply(step.op, *value, *amount) : std::nullopt;
        }
        return 0;
    }

    std::optional<std::int64_t> evaluate(const Expr& whole, const ir::Variable* counter, std::int64_t count) const {
        const Expr& expr = definitions_.origin_of(ir::as_printed(whole));
        if (expr.variable == counter) return count;
        if (!expr.is(Expr::Kind::Binary)) return ir::constant_value(expr);
        const std::optional<std::int64_t> left = evaluate(expr[0], counter, count);
        const std::optional<std::int64_t> right = evaluate(expr[1], counter, count);
        return left && right ? apply(expr.op, *left, *right) : std::nullopt;
    }

    static std::optional<std::int64_t> apply(Op op, std::int64_t left, std::int64_t right) {
        constexpr std::int64_t largest = 1 << 20;
        if (std::abs(left) > largest || right < 0 || right > largest) return {};
        switch (op) {
        case Op::None: return right;
        case Op::PreIncrement:
        case Op::PostIncrement:
        case Op::Add: return left + right;
        case Op::PreDecrement:
        case Op::PostDecrement:
        case Op::Subtract: return left - right;
        case Op::Multiply: return left * right;
        case Op::Divide: return right != 0 ? std::optional(left / right) : std::nullopt;
        case Op::ShiftLeft: return left << (right % warp_size);
        case Op::ShiftRight: return left >> (right % warp_size);
        case Op::Less: return left < right;
        case Op::LessEqual: return left <= right;
        case Op::Greater: return left > right;
        case Op::GreaterEqual: return left >= right;
        case Op::NotEqual: return left != right;
        default: return {};
        }
    }

    analysis::Definitions definitions_;
    std::int64_t budget_ = most_unrolled;
};

}  // namespace

void unroll_shuffles(ir::Module& module) {
    for (const ir::Kernel& kernel : module.kernels) Unroller(kernel.body->body).visit(kernel.body->body);
}

}  // namespace cu2cl::passes
