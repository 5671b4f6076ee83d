// Where the threads of a block wait for each other, directly or inside a call.
#pragma once

#include <map>

#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {

class Synchronization {
public:
    /// Whether this very expression waits. With `block_wide`, an exchange within a warp does not count.
    bool waits(const ir::Expr& expr, bool block_wide = false) {
        if (expr.builtin) {
            return expr.builtin->synchronizes() &&
                   !(block_wide && expr.builtin->effect >= builtins::Effect::WarpBarrier);
        }
        if (!expr.callee) return false;
        const std::pair key(expr.callee, block_wide);
        const auto known = functions_.find(key);
        if (known != functions_.end()) return known->second;
        const bool found = is_in(expr.callee->body, block_wide);
        functions_.emplace(key, found);
        return found;
    }

    /// For an expression, a statement or a block.
    template <class Tree>
    bool is_in(const Tree& tree, bool block_wide = false) {
        return ir::any_expr(tree, [&](const ir::Expr& expr) { return waits(expr, block_wide); });
    }

private:
    std::map<std::pair<ir::Function*, bool>, bool> functions_;
};

}  // namespace cu2cl::analysis
