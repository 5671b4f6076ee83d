// Before version 6, PoCL optimises a kernel and then cuts it at its barriers. The cut goes wrong where the optimiser
// has proved that a multi-way branch needs no default, or has reshaped a loop that holds a barrier and a jump: code is
// skipped, or the kernel crashes or never ends. Such kernels are marked so that PoCL leaves them unoptimised, at about
// eight times the run time.
#include <algorithm>
#include <set>

#include "ir/query.hpp"
#include "passes/passes.hpp"
#include "passes/synchronization.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

/// A switch, or what the optimiser makes into one: three or more constants that one value is compared with.
bool has_multiway_branch(const ir::Function* function) {
    std::vector<std::pair<const Expr*, std::set<std::int64_t>>> selectors;
    ir::for_each_expr(function->body, [&](const Expr& expr) {
        for (std::size_t side = 0; side < 2 && (expr.is(ir::Op::Equal) || expr.is(ir::Op::NotEqual)); ++side) {
            const std::optional<std::int64_t> constant = ir::constant_value(expr[side]);
            if (!constant) continue;
            const Expr& selector = ir::as_printed(expr[1 - side]);
            auto known = std::ranges::find_if(
                selectors, [&](const auto& one) { return ir::same_expression(*one.first, selector); });
            if (known == selectors.end()) known = selectors.insert(known, {&selector, {}});
            known->second.insert(*constant);
        }
    });
    return std::ranges::any_of(selectors, [](const auto& one) { return one.second.size() >= 3; }) ||
           ir::any_stmt(function->body, [](const ir::Stmt& stmt) { return stmt.is(ir::Stmt::Kind::Switch); });
}

bool is_jump(const ir::Stmt& stmt) {
    using Kind = ir::Stmt::Kind;
    return stmt.is(Kind::Break) || stmt.is(Kind::Continue) || stmt.is(Kind::Return) || stmt.is(Kind::Goto);
}

}  // namespace

void shield_from_pocl(ir::Module& module) {
    Synchronization synchronization;
    for (const ir::Kernel& kernel : module.kernels) {
        if (!synchronization.is_in(kernel.body->body)) continue;
        const auto is_at_risk = [&](const ir::Function* function) {
            return has_multiway_branch(function) || ir::any_stmt(function->body, [&](const ir::Stmt& stmt) {
                       return stmt.is_loop() && synchronization.is_in(stmt) && ir::any_stmt(stmt, is_jump);
                   });
        };
        if (std::ranges::none_of(ir::call_tree(kernel.body), is_at_risk)) continue;
        for (ir::Function* function : std::set{kernel.body, kernel.entry}) {
            function->attribute += function->attribute.empty() ? "CU2CL_POCL_SHIELD" : ", CU2CL_POCL_SHIELD";
        }
    }
}

}  // namespace cu2cl::passes
