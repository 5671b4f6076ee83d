#include "passes/schedule/split_choices.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Stmt;
using Kind = Stmt::Kind;

bool is_label(const Stmt& stmt) { return stmt.is(Kind::Case) || stmt.is(Kind::Default); }

bool holds_label(const Stmt& stmt) {
    return is_label(stmt) || (!stmt.is(Kind::Switch) && (std::ranges::any_of(stmt.body, holds_label) ||
                                                         std::ranges::any_of(stmt.otherwise, holds_label)));
}

/// Whether it holds a break or a label of the switch round it.
bool belongs_to_switch(const Stmt& stmt) {
    if (stmt.is(Kind::Switch)) return false;
    if (stmt.is_loop()) return holds_label(stmt);
    return stmt.is(Kind::Break) || is_label(stmt) || std::ranges::any_of(stmt.body, belongs_to_switch) ||
           std::ranges::any_of(stmt.otherwise, belongs_to_switch);
}

}  // namespace

bool is_sequenced(const Expr& expr) {
    return expr.is(Op::And) || expr.is(Op::Or) || expr.is(Op::Comma) || expr.is(Expr::Kind::Conditional);
}

ir::Block split_expression(Expr& expr, ir::Variable* result) {
    if (expr.is(Op::Comma)) {
        Stmt first = ir::statement(std::move(expr[0]));
        expr = Expr(std::move(expr[1]));
        return {std::move(first)};
    }
    const auto evaluation = [&](Expr& operand) -> ir::Block {
        return {ir::statement(result ? ir::assign(ir::reference(result), std::move(operand)) : std::move(operand))};
    };
    ir::Block out;
    if (result) out.push_back(ir::declare(result, expr.is(Op::Or) ? ir::boolean(true) : ir::zero(result->type)));
    out.push_back(
        ir::if_then(expr.is(Op::Or) ? ir::logical_not(std::move(expr[0])) : std::move(expr[0]), evaluation(expr[1])));
    if (expr.operands.size() == 3) out.back().otherwise = evaluation(expr[2]);
    expr = result ? ir::reference(result) : ir::cast(ir::void_type(), ir::integer(0));
    return out;
}

bool can_split_switch(const Stmt& stmt) {
    std::set<const ir::Variable*> of_this_case, of_earlier_cases;
    for (const Stmt& part : stmt.body) {
        const bool ends = part.is(Kind::Block) && !part.body.empty() && part.body.back().is(Kind::Break);
        if (is_label(part) || part.is(Kind::Break)) {
            of_earlier_cases.merge(of_this_case);
            continue;
        }
        if (ends ? std::any_of(part.body.begin(), part.body.end() - 1, belongs_to_switch) : belongs_to_switch(part))
            return false;
        if (ir::any_expr(part, [&](const Expr& expr) { return of_earlier_cases.contains(expr.variable); }))
            return false;
        for (const ir::Declarator& declarator : part.declarators) of_this_case.insert(declarator.variable);
    }
    return !ir::has_statement(stmt, Kind::Label) && !ir::has_statement(stmt, Kind::Goto);
}

ir::Block split_switch(Stmt stmt, ir::Variable* selector, ir::Variable* running) {
    const Expr is_running = ir::reference(running);
    const auto matches = [&](const Stmt& label) {
        return ir::binary(Op::Equal, ir::reference(selector), *label.value);
    };
    Expr matches_none = ir::boolean(true);
    for (const Stmt& label : stmt.body) {
        if (label.is(Kind::Case))
            matches_none = ir::binary(Op::And, std::move(matches_none), ir::logical_not(matches(label)));
    }

    ir::Block out{ir::declare(selector, std::move(stmt.value)), ir::declare(running, ir::boolean(false))};
    for (Stmt& part : stmt.body) {
        if (is_label(part)) {
            out.push_back(ir::statement(
                ir::assign(is_running, ir::binary(Op::Or, is_running, part.value ? matches(part) : matches_none))));
            continue;
        }
        if (!out.back().is(Kind::If)) out.push_back(ir::make(Kind::If, is_running));
        ir::Block& inside = part.is(Kind::Block) ? part.body : out.back().body;
        const bool ends =
            part.is(Kind::Break) || (part.is(Kind::Block) && !inside.empty() && inside.back().is(Kind::Break));
        if (ends && part.is(Kind::Block)) inside.pop_back();
        if (!part.is(Kind::Break)) out.back().body.push_back(std::move(part));
        if (ends) out.back().body.push_back(ir::statement(ir::assign(is_running, ir::boolean(false))));
        if (ends) out.emplace_back();
    }
    return out;
}

}  // namespace cu2cl::passes
