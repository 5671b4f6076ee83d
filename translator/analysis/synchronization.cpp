#include "analysis/synchronization.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace cu2cl::analysis {

bool Synchronization::waits(const ir::Expr& expr) {
    if (expr.builtin) return expr.builtin->synchronizes() && (scope_ == Scope::Any || is_block_wide(expr));
    if (!expr.callee) return false;
    if (const auto known = functions_.find(expr.callee); known != functions_.end()) return known->second;
    return functions_[expr.callee] = is_in(expr.callee->body);
}

bool Synchronization::is_in(const ir::Expr& expr) {
    return waits(expr) || std::ranges::any_of(expr.operands, [&](const ir::Expr& operand) { return is_in(operand); });
}

bool Synchronization::is_in(const ir::Stmt& stmt) {
    if (scope_ == Scope::Block && stmt.flow == ir::Stmt::Flow::Resumable) return false;
    bool found = false;
    ir::for_each_own_expr(stmt, [&](const ir::Expr& full) { found = found || is_in(full); });
    return found || is_in(stmt.init) || is_in(stmt.body) || is_in(stmt.otherwise);
}

bool Synchronization::is_in(const ir::Block& block) {
    for (const ir::Stmt& stmt : block) {
        if (is_in(stmt)) return true;
    }
    return false;
}

const ir::Expr* meeting_of(const ir::Stmt& stmt) {
    const std::optional<ir::Expr>& value = stmt.declarators.size() == 1 ? stmt.declarators[0].initializer : stmt.value;
    return stmt.body.empty() && value && value->builtin && value->builtin->synchronizes() ? &*value : nullptr;
}

}  // namespace cu2cl::analysis
