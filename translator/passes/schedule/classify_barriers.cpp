// Before version 6, PoCL optimises a kernel and then cuts it at its barriers, and the cut often goes wrong: code is
// skipped, or the kernel crashes or never ends. Random kernels showed it for barriers under conditions, in nested
// loops, in loops that end in a branch, and beside multi-way branches. The runtime turns PoCL's optimiser off for all
// but the shapes that this pass knows to be safe, which include the usual tiled product and tree reduction.
#include <algorithm>
#include <functional>
#include <set>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/builtins/support.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

/// A switch, or what the optimiser makes into one: three or more constants that one value is compared with.
bool has_multiway_branch(const ir::Function* function) {
    std::vector<std::pair<const Expr*, std::set<std::int64_t>>> selectors;
    ir::for_each_expr(function->body, [&](const Expr& expr) {
        for (std::size_t side = 0; side < 2 && (expr.is(ir::Op::Equal) || expr.is(ir::Op::NotEqual)); ++side) {
            const std::optional<std::int64_t> constant = ir::constant_value(expr[side]);
            if (!constant) continue;
            const Expr& selector = ir::as_printed(expr[1 - side]);
            auto known = std::ranges::find_if(
                selectors, [&](const auto& one) { return ir::same_expression(*one.first, selector); });
            if (known == selectors.end()) known = selectors.insert(known, {&selector, {}});
            known->second.insert(*constant);
        }
    });
    return std::ranges::any_of(selectors, [](const auto& one) { return one.second.size() >= 3; }) ||
           ir::has_statement(function->body, ir::Stmt::Kind::Switch);
}

class Classifier {
public:
    explicit Classifier(const ir::Module& module) : uniformity_(module) {}

    bool is_plain(ir::Function* kernel) {
        return !synchronization_.is_in(kernel->body) ||
               (is_plain(kernel->body, false) && std::ranges::none_of(ir::call_tree(kernel), has_multiway_branch));
    }

    bool has_irregular_loops(const ir::Function& kernel) {
        return synchronization_.is_in(kernel.body) && has_irregular_loops(kernel.body, false);
    }

private:
    /// Loops without barriers that stand under a condition, or that threads go round unequally often.
    bool has_irregular_loops(const ir::Block& block, bool is_conditional) {
        for (const ir::Stmt& stmt : block) {
            const bool is_uneven = uniformity_.diverges(stmt) || ir::any_stmt(stmt, std::mem_fn(&ir::Stmt::is_jump));
            if (stmt.is_loop() && !synchronization_.is_in(stmt) && (is_conditional || is_uneven)) return true;
            const bool chooses =
                stmt.is(ir::Stmt::Kind::If) || stmt.is(ir::Stmt::Kind::Switch) || (stmt.is_loop() && is_uneven);
            bool found =
                has_irregular_loops(stmt.body, is_conditional || chooses) || has_irregular_loops(stmt.otherwise, true);
            ir::for_each_own_expr(stmt, [&](const Expr& full) {
                found = found || ir::any_expr(full, [&](const Expr& expr) { return calls_loop(expr); });
            });
            if (found) return true;
            is_conditional = is_conditional || uniformity_.divergent_jumps(stmt, true).any();
        }
        return false;
    }

    bool calls_loop(const Expr& expr) {
        if (expr.callee) {
            if (!loops_.contains(expr.callee)) loops_[expr.callee] = has_irregular_loops(expr.callee->body, true);
            return loops_.at(expr.callee);
        }
        return expr.is(Expr::Kind::Log) || (expr.builtin && builtins::traits_of(expr).has_loop);
    }

    /// Whether every barrier stands in straight-line code that no jump comes before, or in one plain loop.
    bool is_plain(const ir::Block& block, bool is_in_loop) {
        bool has_jumped = false;
        for (const ir::Stmt& stmt : block) {
            if (!synchronization_.is_in(stmt)) {
                has_jumped = has_jumped || uniformity_.divergent_jumps(stmt, true).any();
                continue;
            }
            if (has_jumped || stmt.is(ir::Stmt::Kind::If)) return false;
            if (stmt.is_loop() && (is_in_loop || !is_plain_loop(stmt))) return false;
            const bool repeats = is_in_loop || stmt.is_loop();
            bool calls_are_plain = true;
            ir::for_each_own_expr(stmt, [&](const Expr& full) {
                calls_are_plain = calls_are_plain && !ir::any_expr(full, [&](const Expr& expr) {
                                      const bool chooses = expr.is(Expr::Kind::Conditional) || expr.is(ir::Op::And) ||
                                                           expr.is(ir::Op::Or);
                                      return (chooses && synchronization_.is_in(expr)) ||
                                             (expr.callee && !is_plain(expr.callee->body, repeats));
                                  });
            });
            if (!calls_are_plain || !is_plain(stmt.body, repeats)) return false;
        }
        return true;
    }

    /// It ends with a barrier, and all threads go round it, and round the loops inside it, equally often.
    bool is_plain_loop(const ir::Stmt& loop) {
        const auto is_uneven = [&](const ir::Stmt& stmt) {
            return stmt.is_jump() || (stmt.is_loop() && uniformity_.diverges(stmt));
        };
        const auto calls_uneven_loop = [&](const Expr& expr) {
            return expr.callee && std::ranges::any_of(ir::call_tree(expr.callee), [&](const ir::Function* callee) {
                       return ir::any_stmt(callee->body,
                                           [&](const ir::Stmt& stmt) { return stmt.is_loop() && is_uneven(stmt); });
                   });
        };
        const auto last = std::find_if(loop.body.rbegin(), loop.body.rend(),
                                       [](const ir::Stmt& stmt) { return !stmt.is(ir::Stmt::Kind::Empty); });
        const bool ends_with_barrier = last != loop.body.rend() && last->is(ir::Stmt::Kind::Expression) &&
                                       last->value->builtin && last->value->builtin->synchronizes();
        return ends_with_barrier && !ir::any_stmt(loop, is_uneven) && !ir::any_expr(loop, calls_uneven_loop);
    }

    analysis::Uniformity uniformity_;
    analysis::Synchronization synchronization_;
    std::map<const ir::Function*, bool> loops_;
};

}  // namespace

void classify_barriers(ir::Module& module) {
    Classifier classifier(module);
    for (ir::Kernel& kernel : module.kernels) {
        if (kernel.form.is_scheduled) continue;
        kernel.has_plain_barriers = classifier.is_plain(kernel.body);
        kernel.has_irregular_loops = classifier.has_irregular_loops(*kernel.body);
    }
}

}  // namespace cu2cl::passes
