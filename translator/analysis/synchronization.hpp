// Where the threads of a block wait for each other, directly or inside a call.
#pragma once

#include <map>

#include "ir/builtins/table.hpp"
#include "ir/ir.hpp"

namespace cu2cl::analysis {

class Synchronization {
public:
    enum class Scope {
        /// Barriers, warp operations and polls.
        Any,
        /// Only the barriers of the whole block, and not those that resumable threads pass by themselves.
        Block,
    };

    explicit Synchronization(Scope scope = Scope::Any) : scope_(scope) {}

    /// Whether this very expression waits.
    bool waits(const ir::Expr& expr);
    bool is_in(const ir::Expr& expr);
    bool is_in(const ir::Stmt& stmt);
    bool is_in(const ir::Block& block);

private:
    Scope scope_;
    std::map<const ir::Function*, bool> functions_;
};

/// The barrier, warp operation or poll that is the whole of a statement, or of its one initialiser; else null.
const ir::Expr* meeting_of(const ir::Stmt& stmt);

/// Whether the whole block takes part in that.
inline bool is_block_wide(const ir::Expr& meeting) { return meeting.builtin->effect < builtins::Effect::WarpBarrier; }

inline bool is_poll(const ir::Expr& expr) {
    return is(expr, builtins::Id::PollBlock) || is(expr, builtins::Id::PollGrid);
}

}  // namespace cu2cl::analysis
