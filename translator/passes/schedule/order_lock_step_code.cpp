// Old CUDA code leaves out barriers where one warp works alone, and marks its shared memory volatile instead:
//
//     if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; ... }
//
// That needs all threads of the warp to finish each load before any stores, and each store before the next load.
//
// Without volatile, code also gets away with reading what `if (t < 32) s[t] = ...;` has just stored.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Stmt;

bool is_volatile_shared(const Expr& place) {
    const ir::Space space = ir::space_of_place(place);
    return ir::is_place(place) && place.type->is_volatile && (space == ir::Space::Local || space == ir::Space::Any);
}

bool stores_volatile(const Expr& expr) { return ir::is_write(expr) && is_volatile_shared(expr[0]); }

bool loads_volatile(const Expr& expr) {
    if (is_volatile_shared(expr)) return true;
    const bool skips_target =
        expr.is(Expr::Kind::AddressOf) || (expr.is(Expr::Kind::Assign) && expr.op == ir::Op::None);
    for (const Expr& operand : expr.operands) {
        const bool is_target = skips_target && &operand == expr.operands.data();
        if (is_target ? std::ranges::any_of(operand.operands, loads_volatile) : loads_volatile(operand)) return true;
    }
    return false;
}

Stmt warp_barrier() { return ir::statement(ir::call_builtin(builtins::Id::LockStep, ir::void_type(), {})); }

bool is_shared(const Expr& expr) {
    return ir::is_place(expr) && !expr.type->is_array() && ir::space_of_place(expr) == ir::Space::Local;
}

/// `if (x < N)` with at most a warp's threads, which stores to shared memory and does not wait.
bool stores_within_warp(const Stmt& stmt) {
    constexpr std::int64_t warp_size = 32;
    if (!stmt.is(Stmt::Kind::If)) return false;
    const Expr& condition = ir::without_parens(*stmt.value);
    if (!condition.is(ir::Op::Less)) return false;
    const std::optional<std::int64_t> limit = ir::constant_value(condition[1]);
    return limit && *limit > 1 && *limit <= warp_size && !analysis::Synchronization().is_in(stmt) &&
           ir::any_expr(stmt, [](const Expr& expr) { return ir::is_write(expr) && is_shared(expr[0]); });
}

bool loads_shared(const Stmt& stmt) {
    int loads = 0;
    ir::for_each_expr(stmt, [&](const Expr& expr) {
        const bool is_plain_store = expr.is(Expr::Kind::Assign) && expr.op == ir::Op::None;
        const bool skips_operand = is_plain_store || expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Member) ||
                                   expr.is(Expr::Kind::Lane);
        loads += static_cast<int>(is_shared(expr)) - static_cast<int>(skips_operand && is_shared(expr[0]));
    });
    return loads > 0;
}

void order_after_warp_branches(ir::Block& block) {
    for (std::size_t at = 0; at < block.size(); ++at) {
        order_after_warp_branches(block[at].body);
        order_after_warp_branches(block[at].otherwise);
        if (!stores_within_warp(block[at])) continue;
        const auto next = block.begin() + static_cast<std::ptrdiff_t>(at) + 1;
        const auto wait =
            std::find_if(next, block.end(), [](const Stmt& stmt) { return analysis::Synchronization().is_in(stmt); });
        if (std::any_of(next, wait, loads_shared)) block.insert(next, warp_barrier());
    }
}

class Ordering {
public:
    explicit Ordering(ir::Module& module) : module_(module) {}

    /// Whether volatile shared memory is stored and then touched again with no barrier between, in a kernel or below.
    bool counts_on_lock_step(const ir::Block& block, bool& has_stored) {
        for (const Stmt& stmt : block) {
            // A loop's second pass follows its first.
            for (int pass = 0; pass < (stmt.is_loop() ? 2 : 1); ++pass) {
                bool found = counts_on_lock_step(stmt.init, has_stored);
                ir::for_each_own_expr(stmt, [&](const Expr& full) {
                    ir::for_each_expr(full, [&](const Expr& expr) {
                        if (expr.callee) found = found || call_counts_on_lock_step(*expr.callee, has_stored);
                        if (expr.builtin && expr.builtin->synchronizes()) has_stored = false;
                    });
                    const bool loads = loads_volatile(full);
                    found = found || (loads && has_stored);
                    has_stored = has_stored || ir::any_expr(full, stores_volatile);
                });
                if (found || counts_on_lock_step(stmt.body, has_stored)) return true;
                if (counts_on_lock_step(stmt.otherwise, has_stored)) return true;
            }
        }
        return false;
    }

    /// Remembered, since a tree of calls can be exponentially larger than its functions.
    bool call_counts_on_lock_step(const ir::Function& callee, bool& has_stored) {
        const std::pair key(&callee, has_stored);
        if (!calls_.contains(key)) {
            const bool counts = counts_on_lock_step(callee.body, has_stored);
            calls_[key] = {counts, has_stored};
        }
        has_stored = calls_.at(key).second;
        return calls_.at(key).first;
    }

    void order(ir::Block& block) {
        ir::Block out;
        for (Stmt& stmt : block) {
            order(stmt.body);
            order(stmt.otherwise);
            bool stores = false;
            ir::for_each_own_expr(stmt,
                                  [&](const Expr& full) { stores = stores || ir::any_expr(full, stores_volatile); });
            if (!stores) {
                out.push_back(std::move(stmt));
                continue;
            }
            if (!stmt.is(Stmt::Kind::Expression) && stmt.declarators.size() != 1) refuse(stmt);
            add_store(std::move(stmt), out);
        }
        block = std::move(out);
    }

private:
    [[noreturn]] static void refuse(const Stmt& stmt) {
        throw Refusal(stmt.where,
                      "this store to volatile shared memory counts on the warp moving in step, and is part of a larger "
                      "expression",
                      "give the store a statement of its own");
    }

    void add_store(Stmt stmt, ir::Block& out) {
        // In `sum = s[t] = sum + s[t + 1]`, the store is the inner assignment.
        Expr* store = stmt.value ? &*stmt.value : &*stmt.declarators[0].initializer;
        while (store->is(Expr::Kind::Assign) && !stores_volatile(*store) && store->op == ir::Op::None)
            store = &(*store)[1];
        const auto has_inner_store = [](const Expr& operand) { return ir::any_expr(operand, stores_volatile); };
        if (!stores_volatile(*store) || std::ranges::any_of(store->operands, has_inner_store)) refuse(stmt);

        if (store->is(Expr::Kind::Assign) && loads_volatile((*store)[1])) {
            ir::Variable* loaded = module_.add_variable("loaded", ir::unqualified((*store)[1].type));
            out.push_back(ir::declare(loaded, std::exchange((*store)[1], ir::reference(loaded))));
            std::swap(out.back().trivia, stmt.trivia);
        }
        const bool follows_barrier =
            !out.empty() && out.back().value && out.back().value->builtin && out.back().value->builtin->synchronizes();
        if (!follows_barrier) out.push_back(warp_barrier());
        out.push_back(std::move(stmt));
        out.push_back(warp_barrier());
    }

    ir::Module& module_;
    std::map<std::pair<const ir::Function*, bool>, std::pair<bool, bool>> calls_;
};

}  // namespace

void order_lock_step_code(ir::Module& module) {
    Ordering ordering(module);
    std::set<ir::Function*> affected;
    for (const ir::Kernel& kernel : module.kernels) {
        bool has_stored = false;
        if (!ordering.counts_on_lock_step(kernel.body->body, has_stored)) continue;
        for (ir::Function* function : ir::call_tree(kernel.body)) {
            if (affected.insert(function).second) ordering.order(function->body);
        }
    }
    for (ir::Function* function : ir::reachable_functions(module)) order_after_warp_branches(function->body);
}

}  // namespace cu2cl::passes
