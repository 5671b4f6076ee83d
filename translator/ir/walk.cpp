#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

void collect(Function* function, std::set<Function*>& seen, std::vector<Function*>& order) {
    if (!function || !seen.insert(function).second) return;
    for_each_expr(function->body, [&](const Expr& expr) { collect(expr.callee, seen, order); });
    order.push_back(function);
}

}  // namespace

std::vector<Function*> call_tree(Function* root) {
    std::set<Function*> seen;
    std::vector<Function*> order;
    collect(root, seen, order);
    return order;
}

std::vector<Function*> reachable_functions(const Module& module) {
    std::set<Function*> seen;
    std::vector<Function*> order;
    for (const Kernel& kernel : module.kernels) {
        collect(kernel.body, seen, order);
        collect(kernel.entry, seen, order);
    }
    return order;
}

std::set<const Function*> scheduled_functions(const Module& module) {
    std::set<Function*> seen;
    std::vector<Function*> order;
    for (const Kernel& kernel : module.kernels) {
        if (kernel.form.is_scheduled) collect(kernel.body, seen, order);
    }
    return {order.begin(), order.end()};
}

std::vector<Variable*> variables_of(const Function& function) {
    std::vector<Variable*> variables = function.parameters;
    for_each_stmt(function.body, [&](const Stmt& stmt) {
        for (const Declarator& declarator : stmt.declarators) variables.push_back(declarator.variable);
    });
    return variables;
}

}  // namespace cu2cl::ir
