#include "ir/verify.hpp"

#include <fmt/core.h>

#include <set>

#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

class Verifier {
public:
    Verifier(const Function& function, const char* after_pass, bool has_spaces)
        : function_(function), after_pass_(after_pass), has_spaces_(has_spaces) {}

    void run() {
        visible_.insert(function_.parameters.begin(), function_.parameters.end());
        check_block(function_.body);
    }

private:
    void require(bool holds, const Location& where, const char* fault) const {
        if (holds) return;
        throw InternalError(
            fmt::format("after {}: {} in '{}', near line {}", after_pass_, fault, function_.name, where.line()));
    }

    void check_copy(const Type& target, const Expr& value) const {
        require(target.kind == value.type->kind, value.where, "a copy between kinds of type");
        if (!has_spaces_ || !target.is_pointer() || is_null(value)) return;
        require(target.space == value.type->space, value.where, "a copy between address spaces");
    }

    void check_expr(const Expr& expr) const {
        require(expr.type != nullptr, expr.where, "an expression without a type");
        if (expr.variable && expr.variable->storage == Storage::Automatic) {
            require(visible_.contains(expr.variable), expr.where, "a variable out of scope");
        }
        if (is_write(expr) || expr.is(Expr::Kind::AddressOf)) require(is_place(expr[0]), expr.where, "no lvalue");
        if (is_step(expr)) require(!expr.type->is_floating(), expr.where, "++ or -- on a floating type");
        if (expr.is(Expr::Kind::Assign) && expr.op == Op::None) check_copy(*expr[0].type, expr[1]);
        if (expr.callee) {
            require(expr.operands.size() == expr.callee->parameters.size(), expr.where, "a wrong argument count");
            for (std::size_t i = 0; i < expr.operands.size(); ++i) {
                check_copy(*expr.callee->parameters[i]->type, expr[i]);
            }
        }
        if (has_spaces_ && expr.type->is_pointer() && !is_null(expr)) {
            require(expr.type->space != Space::Unknown, expr.where, "a pointer without an address space");
        }
    }

    void check_block(const Block& block) {
        for (const Stmt& stmt : block) check_stmt(stmt);
        forget(block);
    }

    void check_stmt(const Stmt& stmt) {
        for (const Stmt& first : stmt.init) check_stmt(first);
        for (const Declarator& declarator : stmt.declarators) {
            visible_.insert(declarator.variable);
            if (declarator.initializer) check_copy(*declarator.variable->type, *declarator.initializer);
        }
        for_each_own_expr(stmt, [&](const Expr& full) { for_each_expr(full, [&](const Expr& e) { check_expr(e); }); });
        if (stmt.is(Stmt::Kind::Return) && stmt.value) check_copy(*function_.result, *stmt.value);
        check_block(stmt.body);
        check_block(stmt.otherwise);
        forget(stmt.init);
    }

    void forget(const Block& scope) {
        for (const Stmt& stmt : scope) {
            for (const Declarator& declarator : stmt.declarators) visible_.erase(declarator.variable);
        }
    }

    const Function& function_;
    const char* after_pass_;
    bool has_spaces_;
    std::set<const Variable*> visible_;
};

}  // namespace

void verify(const Module& module, const char* after_pass, bool has_spaces) {
    for (const Function* function : reachable_functions(module)) Verifier(*function, after_pass, has_spaces).run();
}

}  // namespace cu2cl::ir
