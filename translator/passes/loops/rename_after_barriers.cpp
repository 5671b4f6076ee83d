//     int x = ...;  ...  __syncthreads();  x = ...;      becomes      int x = ...;  ...  __syncthreads();  int x_2 =
//     ...;
#include <algorithm>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Stmt;

void rename_in(ir::Module& module, ir::Block& block, const Variables& addressed) {
    analysis::Synchronization barriers(analysis::Synchronization::Scope::Block);
    // The variables of this very block: those that have passed a barrier, and the others.
    Variables old, fresh;
    for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
        for (const ir::Declarator& one : stmt->declarators) fresh.insert(one.variable);
        if (barriers.is_in(*stmt)) {
            old.merge(fresh);
            rename_in(module, stmt->body, addressed);
            rename_in(module, stmt->otherwise, addressed);
            continue;
        }
        Expr* store = stmt->is(Stmt::Kind::Expression) && stmt->value ? &*stmt->value : nullptr;
        if (!store || !store->is(Expr::Kind::Assign) || store->op != ir::Op::None) continue;
        const ir::Variable* variable = (*store)[0].variable;
        if (!old.contains(variable) || addressed.contains(variable) || variable->storage != ir::Storage::Automatic)
            continue;
        ir::Variable* renamed = &module.variables.emplace_back(*variable);
        renamed->trivia = {};
        fresh.insert(renamed);
        Stmt declaration = ir::declare(renamed, std::move((*store)[1]));
        declaration.trivia = std::move(stmt->trivia);
        *stmt = std::move(declaration);
        std::for_each(stmt + 1, block.end(), [&](Stmt& later) {
            ir::for_each_expr(later,
                              [&](Expr& expr) { expr.variable = expr.variable == variable ? renamed : expr.variable; });
        });
    }
}

}  // namespace

void rename_after_barriers(ir::Module& module, ir::Block& body) {
    if (!ir::has_statement(body, Stmt::Kind::Label)) rename_in(module, body, analysis::addressed_variables(body));
}

}  // namespace cu2cl::passes
