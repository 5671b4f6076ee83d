// Turns `T t; f((t = g(), &t));` into `T t = g(); f(&t);`, where that changes no order that matters.
#include <algorithm>
#include <utility>

#include "analysis/effects.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Stmt;

void pass_comments(Stmt& from, Stmt& to) {
    to.trivia.blank_line_before |= std::exchange(from.trivia.blank_line_before, false);
    to.trivia.leading.insert(to.trivia.leading.begin(), from.trivia.leading.begin(), from.trivia.leading.end());
    from.trivia.leading.clear();
}

/// The expression that a statement evaluates first, and once.
Expr* first_expression(Stmt& stmt) {
    if (!stmt.declarators.empty()) return stmt.declarators[0].initializer ? &*stmt.declarators[0].initializer : nullptr;
    return stmt.value && !stmt.is_loop() ? &*stmt.value : nullptr;
}

bool has_comma(const Expr& expr) {
    return ir::any_expr(expr, [](const Expr& part) { return part.is(ir::Op::Comma) && part.implicit; });
}

class Hoister {
public:
    void run(ir::Function& function) {
        analysis_.enter(function);
        visit(function.body);
    }

private:
    void visit(ir::Block& block) {
        for (Stmt& stmt : std::exchange(block, {})) add(std::move(stmt), block);
    }

    void add(Stmt stmt, ir::Block& out) {
        Expr* full = first_expression(stmt);
        if (full && !has_comma(*full)) full = nullptr;
        bool has_hoisted = false;
        for (analysis::Effects earlier; Expr* comma = full ? first_comma(*full, earlier) : nullptr; earlier = {}) {
            if (analysis_.of((*comma)[0]).conflicts_with(earlier)) break;
            // Braces may name the variable that they initialise.
            const auto is_declared_here = [&](const Expr& part) {
                return !stmt.declarators.empty() && part.variable == stmt.declarators[0].variable;
            };
            if (ir::any_expr((*comma)[0], is_declared_here)) break;
            Stmt first = ir::statement(std::move((*comma)[0]));
            *comma = Expr(std::move((*comma)[1]));
            ir::for_each_expr(*full, [](Expr& part) {
                if (part.is(Expr::Kind::Deref) && part[0].is(Expr::Kind::AddressOf)) part = Expr(std::move(part[0][0]));
            });
            pass_comments(stmt, first);
            add(std::move(first), out);
            has_hoisted = true;
        }
        if (has_hoisted && stmt.is(Stmt::Kind::Expression) && !ir::has_side_effects(*full)) return;
        visit(stmt.body);
        visit(stmt.otherwise);
        out.push_back(std::move(stmt));
        join_declaration(out);
    }

    /// The first comma of ours that is always evaluated; `earlier` gets the effects of what comes before it.
    Expr* first_comma(Expr& expr, analysis::Effects& earlier) {
        if (expr.is(ir::Op::Comma) && expr.implicit) return &expr;
        const bool chooses = expr.is(ir::Op::And) || expr.is(ir::Op::Or) || expr.is(Expr::Kind::Conditional);
        const std::size_t count = chooses ? 1 : expr.operands.size();
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t position = expr.is(Expr::Kind::Assign) || expr.right_to_left ? count - 1 - i : i;
            if (Expr* found = has_comma(expr[position]) ? first_comma(expr[position], earlier) : nullptr) return found;
            earlier.add(analysis_.of_operand(expr, position));
        }
        return nullptr;
    }

    /// Makes the last statement the declaration of the temporary that it assigns to.
    static void join_declaration(ir::Block& block) {
        Stmt& last = block.back();
        if (!last.is(Stmt::Kind::Expression) || !last.value->is(Expr::Kind::Assign) || last.value->op != ir::Op::None)
            return;
        ir::Variable* target = (*last.value)[0].variable;
        if (!target || (!target->is_temporary && !target->is_made_up)) return;
        const auto names_it = [&](const Expr& part) { return part.variable == target; };
        for (auto stmt = block.rbegin() + 1; stmt != block.rend() && !ir::any_expr(*stmt, names_it); ++stmt) {
            if (stmt->declarators.size() != 1 || stmt->declarators[0].variable != target ||
                stmt->declarators[0].initializer)
                continue;
            Stmt joined = ir::declare(target, std::move((*last.value)[1]));
            joined.trivia = std::move(last.trivia);
            last = std::move(joined);
            pass_comments(*stmt, *(stmt - 1));
            block.erase(stmt.base() - 1);
            return;
        }
    }

    analysis::EffectAnalysis analysis_;
};

}  // namespace

void hoist_temporaries(ir::Module& module) {
    Hoister hoister;
    for (ir::Function* function : ir::reachable_functions(module)) hoister.run(*function);
}

}  // namespace cu2cl::passes
