#include "passes/schedule/frames.hpp"

#include <algorithm>

#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Variables;
using ir::Expr;
using ir::Stmt;
using ir::Variable;

/// Whether a pointer that it is given can be kept anywhere but in its result.
bool may_keep_pointers(ir::Function* root) {
    const auto keeps = [](const Expr& expr) {
        if (expr.is(Expr::Kind::Cast) && expr[0].type->is_pointer()) {
            // The bytes of pointers may be copied as anything.
            if (expr.type->is_pointer()) return ir::contains_pointers(*expr[0].type->element);
            return expr.type->is_integer() && !expr.type->is(ir::Scalar::Bool);
        }
        if (!expr.is(Expr::Kind::Assign) || !ir::contains_pointers(*expr.type)) return false;
        const Variable* target = ir::root_variable(expr[0]);
        return !target || target->storage != ir::Storage::Automatic;
    };
    return std::ranges::any_of(ir::call_tree(root),
                               [&](const ir::Function* function) { return ir::any_expr(function->body, keeps); });
}

class Escapes {
public:
    explicit Escapes(const Functions& cycle) : cycle_(cycle) {}

    /// `is_kept` says that the value of `expr` may outlive the statement.
    void visit(const Expr& expr, bool is_kept) {
        if (expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay)) {
            if (is_kept) found.insert(ir::root_variable(expr[0]));
            return visit_place(expr[0], is_kept);
        }
        const bool passes_on = is_kept && ir::contains_pointers(*expr.type);
        if (ir::is_place(expr)) return visit_place(expr, passes_on);
        for (std::size_t i = 0; i < expr.operands.size(); ++i) visit(expr[i], passes_on || keeps(expr, i));
    }

    Variables found;

private:
    /// Whoever has the pointer that leads to a place has the place.
    void visit_place(const Expr& place, bool is_kept) {
        const bool is_element =
            (place.is(Expr::Kind::Index) || place.is(Expr::Kind::Deref)) && place[0].is(Expr::Kind::Decay);
        if (place.is(Expr::Kind::Index)) visit(place[1], false);
        if (is_element) return visit_place(place[0][0], is_kept);
        if (place.is(Expr::Kind::Index) || place.is(Expr::Kind::Deref) || !ir::is_place(place)) {
            return visit(ir::is_place(place) ? place[0] : place, is_kept);
        }
        for (const Expr& whole : place.operands) visit_place(whole, is_kept);
    }

    bool keeps(const Expr& user, std::size_t position) {
        if (user.is(Expr::Kind::Assign)) return position == 1;
        if (user.is(Expr::Kind::Cast)) return user.type->is_integer() && !user.type->is(ir::Scalar::Bool);
        if (!user.callee) return false;
        const auto [entry, is_new] = keepers_.try_emplace(user.callee);
        if (is_new) entry->second = cycle_.contains(user.callee) || may_keep_pointers(user.callee);
        return entry->second;
    }

    const Functions& cycle_;
    std::map<const ir::Function*, bool> keepers_;
};

template <class Tree>
void add_names(const Tree& code, Variables& names) {
    ir::for_each_expr(code, [&](const Expr& expr) {
        if (expr.variable) names.insert(expr.variable);
    });
}

/// A variable counts as needed after a call if any statement that can follow names it.
class Needs {
public:
    Needs(const ir::Function& function, const Functions& cycle, const Variables& unchanged)
        : cycle_(cycle),
          unchanged_(unchanged),
          escaping_(escaping_variables(function, cycle)),
          visible_(function.parameters) {
        const bool has_gotos = ir::has_statement(function.body, Stmt::Kind::Goto);
        Variables later;
        if (has_gotos) add_names(function.body, later);
        visit(function.body, later, has_gotos);
    }

    Frame frame;

private:
    void visit(const ir::Block& block, Variables after, bool may_jump) {
        std::vector<Variables> later(block.size());
        for (std::size_t i = block.size(); i-- > 0;) {
            later[i] = after;
            if (block[i].is(Stmt::Kind::Return) && !may_jump) after.clear();
            add_names(block[i], after);
        }
        const std::size_t outer = visible_.size();
        for (std::size_t i = 0; i < block.size(); ++i) {
            const Stmt& stmt = block[i];
            if (call_within(stmt, cycle_) && !stmt.is(Stmt::Kind::Return)) note_call(stmt, later[i]);
            for (const ir::Declarator& declarator : stmt.declarators) visible_.push_back(declarator.variable);
            if (stmt.is_loop()) add_next_round(stmt, later[i]);
            const bool is_left = may_jump || stmt.is_loop() || stmt.is(Stmt::Kind::Switch);
            visit(stmt.body, later[i], is_left);
            visit(stmt.otherwise, later[i], is_left);
        }
        visible_.resize(outer);
    }

    /// What its body declares begins anew in each round.
    void add_next_round(const Stmt& loop, Variables& later) const {
        Variables named;
        add_names(loop, named);
        for (const Variable* variable : visible_) {
            if (named.contains(variable)) later.insert(variable);
        }
    }

    void note_call(const Stmt& stmt, const Variables& later) {
        std::vector<Variable*>& saved = frame.saved[&stmt];
        for (Variable* variable : visible_) {
            if (variable->storage != ir::Storage::Automatic || unchanged_.contains(variable)) continue;
            if (escaping_.contains(variable) || (variable->type->is_array() && later.contains(variable))) {
                if (std::ranges::count(frame.in_place, variable) == 0) frame.in_place.push_back(variable);
            } else if (later.contains(variable)) {
                saved.push_back(variable);
            }
        }
    }

    const Functions& cycle_;
    const Variables& unchanged_;
    Variables escaping_;
    std::vector<Variable*> visible_;
};

}  // namespace

Variables escaping_variables(const ir::Function& function, const Functions& cycle) {
    Escapes escapes(cycle);
    ir::for_each_stmt(function.body, [&](const Stmt& stmt) {
        const bool is_kept = stmt.is(Stmt::Kind::Declaration) || stmt.is(Stmt::Kind::Return);
        ir::for_each_own_expr(stmt, [&](const Expr& full) { escapes.visit(full, is_kept); });
    });
    std::erase_if(escapes.found, [](const Variable* one) { return !one || one->storage != ir::Storage::Automatic; });
    return std::move(escapes.found);
}

const Expr* call_within(const Stmt& stmt, const Functions& cycle) {
    const std::optional<Expr>& value = stmt.declarators.size() == 1 ? stmt.declarators[0].initializer : stmt.value;
    return value && cycle.contains(value->callee) ? &*value : nullptr;
}

Frame frame_of(const ir::Function& function, const Functions& cycle, const Variables& unchanged) {
    return Needs(function, cycle, unchanged).frame;
}

}  // namespace cu2cl::passes
