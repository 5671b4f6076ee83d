// Traversals of the IR. Those that are templates serve const and mutable trees alike.
#pragma once

#include <set>
#include <type_traits>

#include "ir/ir.hpp"

namespace cu2cl::ir {

template <class T, class Plain>
concept MaybeConst = std::is_same_v<std::remove_const_t<T>, Plain>;

/// A statement before those inside it.
template <MaybeConst<Stmt> S, class Visit>
void for_each_stmt(S& stmt, const Visit& visit) {
    visit(stmt);
    for (auto* block : {&stmt.init, &stmt.body, &stmt.otherwise}) {
        for (auto& inner : *block) for_each_stmt(inner, visit);
    }
}

template <MaybeConst<Block> B, class Visit>
void for_each_stmt(B& block, const Visit& visit) {
    for (auto& stmt : block) for_each_stmt(stmt, visit);
}

/// The full expressions of this statement, but not of those inside it.
template <MaybeConst<Stmt> S, class Visit>
void for_each_own_expr(S& stmt, const Visit& visit) {
    for (auto& declarator : stmt.declarators) {
        if (declarator.initializer) visit(*declarator.initializer);
    }
    if (stmt.value) visit(*stmt.value);
    if (stmt.step) visit(*stmt.step);
}

/// Operands before their expression, so `visit` may replace what it is given.
template <MaybeConst<Expr> E, class Visit>
void for_each_expr(E& expr, const Visit& visit) {
    for (auto& operand : expr.operands) for_each_expr(operand, visit);
    visit(expr);
}

template <class Tree, class Visit>
    requires MaybeConst<Tree, Stmt> || MaybeConst<Tree, Block>
void for_each_expr(Tree& tree, const Visit& visit) {
    for_each_stmt(tree, [&](auto& stmt) { for_each_own_expr(stmt, [&](auto& expr) { for_each_expr(expr, visit); }); });
}

template <class Tree, class Predicate>
bool any_expr(const Tree& tree, const Predicate& matches) {
    bool found = false;
    for_each_expr(tree, [&](const Expr& expr) { found = found || matches(expr); });
    return found;
}

template <class Tree, class Predicate>
bool any_stmt(const Tree& tree, const Predicate& matches) {
    bool found = false;
    for_each_stmt(tree, [&](const Stmt& stmt) { found = found || matches(stmt); });
    return found;
}

template <class Tree>
bool has_statement(const Tree& tree, Stmt::Kind kind) {
    return any_stmt(tree, [&](const Stmt& stmt) { return stmt.is(kind); });
}

/// `root` and all that it calls, callees first.
std::vector<Function*> call_tree(Function* root);
/// The same for all kernels and their entries.
std::vector<Function*> reachable_functions(const Module& module);

/// The scheduled kernels, and all that they call.
std::set<const Function*> scheduled_functions(const Module& module);

/// Parameters, then declared variables.
std::vector<Variable*> variables_of(const Function& function);

}  // namespace cu2cl::ir
