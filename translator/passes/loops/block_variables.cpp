#include "passes/loops/block_variables.hpp"

#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Variables;
using ir::Expr;
using ir::Stmt;
using ir::Variable;

const Variable* target_of(const Expr& expr) { return ir::is_write(expr) ? expr[0].variable : nullptr; }

class Finder {
public:
    Finder(const ir::Function& kernel, const ir::Block& body, bool only_integers) : only_integers_(only_integers) {
        uniform_.insert(kernel.parameters.begin(), kernel.parameters.end());
        const auto last =
            std::find_if(body.rbegin(), body.rend(), [&](const Stmt& stmt) { return barriers_.is_in(stmt); });
        std::for_each(body.begin(), last.base(), [&](const Stmt& stmt) { visit(stmt, false); });
        ir::for_each_expr(body, [&](const Expr& expr) {
            if (ir::is_write(expr) && !writes_.contains(&expr)) uniform_.erase(ir::root_variable(expr[0]));
        });
        for (const Variable* variable : analysis::addressed_variables(body)) uniform_.erase(variable);
    }

    Variables found() {
        const auto varies = [&](const Expr& part) {
            if (part.is(Expr::Kind::WorkItem))
                return part.query == ir::Query::LocalId || part.query == ir::Query::GlobalId;
            return part.variable && !uniform_.contains(part.variable);
        };
        for (std::size_t before = 0; std::exchange(before, uniform_.size()) != uniform_.size();) {
            for (const auto& [variable, value] : values_) {
                if (!analysis::is_settled(*value) || ir::any_expr(*value, varies)) uniform_.erase(variable);
            }
        }
        std::erase_if(in_loops_, [&](const Variable* one) { return !uniform_.contains(one) || !alone_.contains(one); });
        return in_loops_;
    }

private:
    /// A statement that the block comes to as one.
    void visit(const Stmt& stmt, bool is_in_loop) {
        for (const auto& [variable, value] : stmt.declarators) {
            const ir::Type& type = *variable->type;
            const bool counts = type.is_integer() || (!only_integers_ && (type.is_floating() || type.is_pointer()));
            if (!counts || type.is_volatile) continue;
            uniform_.insert(variable);
            if (value) values_.emplace(variable, &*value);
            if (stmt.declarators.size() == 1) alone_.insert(variable);
        }
        if (stmt.is(Stmt::Kind::Expression) && stmt.value) note_write(*stmt.value, is_in_loop);
        if (!barriers_.is_in(stmt)) return;
        for (const Stmt& first : stmt.init) visit(first, false);
        // A loop's own counter is counted in its head.
        for (const Stmt& first : stmt.init) {
            for (const ir::Declarator& counter : first.declarators) alone_.erase(counter.variable);
        }
        if (stmt.step && !analysis::jumps_out_of(stmt.body).continues) note_write(*stmt.step, true);
        for (const ir::Block* block : {&stmt.body, &stmt.otherwise}) {
            for (const Stmt& inner : *block) visit(inner, is_in_loop || stmt.is_loop());
        }
    }

    void note_write(const Expr& expr, bool is_in_loop) {
        const Variable* variable = target_of(expr);
        if (!variable) return;
        writes_.insert(&expr);
        if (expr.is(Expr::Kind::Assign)) values_.emplace(variable, &expr[1]);
        if (is_in_loop) in_loops_.insert(variable);
    }

    bool only_integers_;
    analysis::Synchronization barriers_{analysis::Synchronization::Scope::Block};
    Variables uniform_;
    /// Those that a loop changes, and those with a declaration of their own.
    Variables in_loops_;
    Variables alone_;
    std::set<const Expr*> writes_;
    std::multimap<const Variable*, const Expr*> values_;
};

}  // namespace

const Variable* variable_set_by(const Stmt& stmt) {
    if (stmt.declarators.size() == 1) return stmt.declarators[0].variable;
    return stmt.is(Stmt::Kind::Expression) && stmt.value ? target_of(*stmt.value) : nullptr;
}

Variables find_block_variables(const ir::Function& kernel, const ir::Block& body, bool only_integers) {
    return Finder(kernel, body, only_integers).found();
}

}  // namespace cu2cl::passes
