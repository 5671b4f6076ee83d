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
using ir::Stmt;

Stmt mark(Poll poll, const Location& where) {
    const builtins::Id id = poll == Poll::Grid ? builtins::Id::PollGrid : builtins::Id::PollBlock;
    Stmt stmt = ir::statement(ir::call_builtin(id, ir::void_type(), {}));
    stmt.where = stmt.value->where = where;
    return stmt;
}

/// A goto that leads back makes a loop too.
class Finder {
public:
    Finder(const ir::Function& function, analysis::Polls& polls) : polls_(polls) {
        ir::for_each_stmt(function.body, [&](const Stmt& stmt) {
            if (stmt.is(Stmt::Kind::Label)) labels_.insert(stmt.label);
            if (stmt.is(Stmt::Kind::Goto) && labels_.contains(stmt.label)) loop_labels_.insert(stmt.label);
        });
        if (!loop_labels_.empty()) of_function_ = polls.reads_in(function);
    }

    Poll of(const Stmt& stmt) const {
        if (stmt.is_loop()) return polls_.of_loop(stmt);
        return stmt.is(Stmt::Kind::Label) && loop_labels_.contains(stmt.label) ? of_function_ : Poll::None;
    }

private:
    analysis::Polls& polls_;
    std::set<std::string> labels_;
    std::set<std::string> loop_labels_;
    Poll of_function_ = Poll::None;
};

void add_marks(ir::Block& block, const Finder& finder) {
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
        const Finder finder(*function, polls);
        if (ir::any_stmt(function->body, [&](const Stmt& stmt) { return finder.of(stmt) == Poll::Grid; }) ||
            ir::any_expr(function->body, [&](const ir::Expr& expr) { return polling.contains(expr.callee); })) {
            polling.insert(function);
        }
    }
    for (ir::Kernel& kernel : module.kernels) kernel.polls = polling.contains(kernel.body);
}

void mark_polls(ir::Module& module) {
    analysis::Polls polls;
    for (ir::Function* function : ir::reachable_functions(module)) add_marks(function->body, Finder(*function, polls));
}

}  // namespace cu2cl::passes
