#include "analysis/variables.hpp"

#include <algorithm>

#include "analysis/exact_values.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {

using ir::Expr;

Variables addressed_variables(const ir::Block& body) {
    std::map<const ir::Variable*, int> addresses;
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay)) ++addresses[ir::root_variable(expr[0])];
        if (expr.is(Expr::Kind::Index) && expr[0].is(Expr::Kind::Decay)) --addresses[ir::root_variable(expr[0][0])];
    });
    Variables addressed;
    for (const auto& [variable, count] : addresses) {
        if (variable && count > 0) addressed.insert(variable);
    }
    return addressed;
}

Variables changed_variables(const ir::Block& body) {
    Variables changed = addressed_variables(body);
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (const ir::Variable* target = ir::is_write(expr) ? ir::root_variable(expr[0]) : nullptr)
            changed.insert(target);
    });
    return changed;
}

bool may_trap(const Expr& part) {
    return (part.op == ir::Op::Divide || part.op == ir::Op::Remainder) && part.type->is_integer() &&
           exact_value(part[1], {}).value_or(0) <= 0;
}

bool may_read_memory(const Expr& part) {
    const auto is_pointer = [](const Expr& operand) { return operand.type->is_pointer(); };
    return part.is(Expr::Kind::Deref) || part.is(Expr::Kind::Index) ||
           (part.variable && part.variable->storage != ir::Storage::Automatic) ||
           (part.builtin && std::ranges::any_of(part.operands, is_pointer));
}

bool is_settled(const Expr& value) { return !ir::has_side_effects(value) && !ir::any_expr(value, may_read_memory); }

Definitions::Definitions(const ir::Block& body) {
    const Variables changed = changed_variables(body);
    ir::for_each_stmt(body, [&](const ir::Stmt& stmt) {
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (initializer && !changed.contains(variable)) initializers_[variable] = &*initializer;
        }
    });
}

const Expr* Definitions::of(const ir::Variable* variable) const {
    const auto found = initializers_.find(variable);
    return found != initializers_.end() ? found->second : nullptr;
}

const Expr& Definitions::origin_of(const Expr& expr) const {
    const bool keeps_value =
        expr.is(Expr::Kind::Cast) && expr.type->is_integer() && size_of(*expr.type) >= 4 && expr[0].type->is_integer();
    if (expr.is(Expr::Kind::Paren) || keeps_value) return origin_of(expr[0]);
    if (expr.constant) return origin_of(expr.constant->value);
    const Expr* definition = of(expr.variable);
    // `int x = x;` is legal.
    const auto is_itself = [&](const Expr& part) { return part.variable == expr.variable; };
    return definition && !ir::any_expr(*definition, is_itself) ? origin_of(*definition) : expr;
}

}  // namespace cu2cl::analysis
