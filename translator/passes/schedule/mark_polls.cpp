// A thread that polls must let the others run. Each round of its loop gets a mark, at which a scheduler can do that.
#include <algorithm>
#include <set>

#include "analysis/polls.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Poll;
using analysis::PollFinder;
using ir::Stmt;

Stmt mark(Poll poll, const Location& where) {
    const builtins::Id id = poll == Poll::Grid ? builtins::Id::PollGrid : builtins::Id::PollBlock;
    Stmt stmt = ir::statement(ir::call_builtin(id, ir::void_type(), {}));
    stmt.where = stmt.value->where = where;
    return stmt;
}

void add_marks(ir::Block& block, const PollFinder& finder) {
    for (std::size_t at = 0; at < block.size(); ++at) {
        Stmt& stmt = block[at];
        const Poll poll = finder.of(stmt);
        add_marks(stmt.body, finder);
        add_marks(stmt.otherwise, finder);
        if (poll == Poll::None) continue;
        if (stmt.is_loop()) {
            stmt.body.insert(stmt.body.begin(), mark(poll, stmt.where));
        } else {
            block.insert(block.begin() + static_cast<std::ptrdiff_t>(at) + 1, mark(poll, stmt.where));
        }
    }
}

}  // namespace

void find_polls(ir::Module& module) {
    analysis::Polls polls;
    std::set<const ir::Function*> polling;
    for (const ir::Function* function : ir::reachable_functions(module)) {
        const PollFinder finder(*function, polls);
        if (ir::any_stmt(function->body, [&](const Stmt& stmt) { return finder.of(stmt) == Poll::Grid; }) ||
            ir::any_expr(function->body, [&](const ir::Expr& expr) { return polling.contains(expr.callee); })) {
            polling.insert(function);
        }
    }
    for (ir::Kernel& kernel : module.kernels) kernel.polls = polling.contains(kernel.body);
}

void mark_polls(ir::Module& module) {
    analysis::Polls polls;
    for (ir::Function* function : ir::reachable_functions(module))
        add_marks(function->body, PollFinder(*function, polls));
}

}  // namespace cu2cl::passes
