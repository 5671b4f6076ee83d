//     int x = ...;  ...  __syncthreads();  x = ...;      becomes      int x = ...;  ...  __syncthreads();  int x_2 =
//     ...;
#include <algorithm>
#include <span>
#include <utility>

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

/// Gives each value of the variable that is declared at `at` a variable of its own, if all are formulas in this block.
void rename_values(ir::Module& module, ir::Block& block, std::size_t at, ir::Variable* variable) {
    const auto is_formula = [&](const Stmt& stmt) {
        const Expr* store = stmt.is(Stmt::Kind::Expression) && stmt.value ? &*stmt.value : nullptr;
        return store && store->is(Expr::Kind::Assign) && store->op == ir::Op::None &&
               (*store)[0].variable == variable && analysis::is_settled((*store)[1]);
    };
    const auto changes = [&](const Stmt& stmt) { return analysis::changed_variables({stmt}).contains(variable); };
    const auto later = std::span(block).subspan(at + 1);
    if (std::ranges::none_of(later, is_formula)) return;
    if (std::ranges::any_of(later, [&](const Stmt& stmt) { return !is_formula(stmt) && changes(stmt); })) return;

    ir::Variable* current = variable;
    bool is_used = block[at].declarators[0].initializer.has_value();
    const auto redirect = [&](Expr& expr) {
        if (expr.variable != variable) return;
        expr.variable = current;
        is_used = true;
    };
    for (Stmt& stmt : later) {
        if (!is_formula(stmt)) {
            ir::for_each_expr(stmt, redirect);
            continue;
        }
        Expr value = std::move((*stmt.value)[1]);
        ir::for_each_expr(value, redirect);
        if (std::exchange(is_used, true)) {
            current = &module.variables.emplace_back(*variable);
        } else {
            block[at].kind = Stmt::Kind::Empty;
            block[at].declarators.clear();
        }
        stmt.kind = Stmt::Kind::Declaration;
        stmt.value.reset();
        stmt.declarators = {{current, std::move(value)}};
    }
}

}  // namespace

void rename_formulas(ir::Module& module, ir::Block& block, const Variables& carried) {
    const auto is_carried = [&](const ir::Declarator& one) { return carried.contains(one.variable); };
    for (Stmt& stmt : std::exchange(block, {})) {
        if (std::ranges::none_of(stmt.declarators, is_carried)) {
            block.push_back(std::move(stmt));
            continue;
        }
        for (auto& [variable, initializer] : stmt.declarators) {
            Stmt& alone = block.emplace_back(ir::declare(variable, std::move(initializer)));
            alone.where = stmt.where;
            alone.trivia = std::exchange(stmt.trivia, {});
        }
    }
    for (std::size_t at = 0; at < block.size(); ++at) {
        rename_formulas(module, block[at].body, carried);
        rename_formulas(module, block[at].otherwise, carried);
        if (std::ranges::any_of(block[at].declarators, is_carried))
            rename_values(module, block, at, block[at].declarators[0].variable);
    }
}

void rename_after_barriers(ir::Module& module, ir::Block& body) {
    if (!ir::has_statement(body, Stmt::Kind::Label)) rename_in(module, body, analysis::addressed_variables(body));
}

}  // namespace cu2cl::passes
