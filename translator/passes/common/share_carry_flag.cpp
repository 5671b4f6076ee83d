// PTX's carry flag belongs to a thread. Where each function sets the flag before it reads it, each gets a variable.
// Otherwise the kernel has the variable, and hands its address down:
//
//     uint add_next(uint a, uint b) { return a + b + *cu2cl_carry_flag(); }
//     uint add_next(uint a, uint b, uint* carry) { return a + b + *carry; }
#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using Functions = std::set<const ir::Function*>;

bool is_flag(const Expr& expr) { return expr.is(Expr::Kind::Deref) && is(expr[0], builtins::Id::CarryFlag); }

/// Those that name the flag, and all their callers.
Functions users_of_flag(const std::vector<ir::Function*>& functions) {
    Functions users;
    const auto uses = [&](const Expr& expr) { return is_flag(expr) || users.contains(expr.callee); };
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const ir::Function* function : functions) {
            if (!users.contains(function) && ir::any_expr(function->body, uses))
                has_grown = users.insert(function).second;
        }
    }
    return users;
}

/// Whether it may read a flag that another function has set.
bool needs_others_flag(const ir::Function& function, const Functions& users) {
    bool is_set = false;
    bool reads = false;
    bool reads_unset = false;
    ir::for_each_stmt(function.body, [&](const ir::Stmt& stmt) {
        if (!stmt.is(ir::Stmt::Kind::Expression)) return;
        const bool sets = stmt.value->is(Expr::Kind::Assign) && is_flag((*stmt.value)[0]);
        if (ir::any_expr(sets ? (*stmt.value)[1] : *stmt.value, is_flag)) {
            reads = true;
            reads_unset |= !is_set;
        }
        is_set |= sets;
    });
    return reads_unset ||
           (reads && ir::any_expr(function.body, [&](const Expr& expr) { return users.contains(expr.callee); }));
}

}  // namespace

void share_carry_flag(ir::Module& module) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    const Functions users = users_of_flag(functions);
    const bool is_shared =
        std::ranges::any_of(users, [&](const ir::Function* user) { return needs_others_flag(*user, users); });
    const ir::TypeRef type = ir::scalar_type(ir::Scalar::UInt);
    for (ir::Function* function : functions) {
        if (!users.contains(function) || (!is_shared && !ir::any_expr(function->body, is_flag))) continue;
        const bool is_passed = is_shared && std::ranges::count(module.kernels, function, &ir::Kernel::body) == 0;
        ir::Variable* carry = module.add_variable("carry", is_passed ? ir::pointer_to(type) : type);
        const Expr flag = is_passed ? ir::deref(ir::reference(carry)) : ir::reference(carry);
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (is_flag(expr)) expr = flag;
            if (is_shared && users.contains(expr.callee)) expr.operands.push_back(ir::address_of(flag));
        });
        if (is_passed) {
            function->parameters.push_back(carry);
        } else {
            function->body.insert(function->body.begin(), ir::declare(carry, ir::zero(type)));
        }
    }
}

}  // namespace cu2cl::passes
