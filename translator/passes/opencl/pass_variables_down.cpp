#include <algorithm>
#include <map>
#include <utility>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Storage;
using ir::Variable;

bool is_passed(const Variable* variable) {
    return variable && variable->storage != Storage::Automatic && variable->storage != Storage::ReadOnly;
}

Expr pointer_to(Variable* variable) {
    const Expr named = ir::reference(variable);
    return variable->type->is_array() ? ir::decay(named) : ir::address_of(named);
}

/// Takes the __shared__ declarations out of `block`, and keeps their comments with the variables.
void remove_shared_declarations(ir::Block& block) {
    for (ir::Stmt& stmt : block) {
        for (const ir::Declarator& declarator : stmt.declarators) {
            if (is_passed(declarator.variable)) declarator.variable->trivia = std::exchange(stmt.trivia, {});
        }
        std::erase_if(stmt.declarators, [](const ir::Declarator& one) { return is_passed(one.variable); });
        remove_shared_declarations(stmt.body);
        remove_shared_declarations(stmt.otherwise);
    }
    std::erase_if(
        block, [](const ir::Stmt& stmt) { return stmt.is(ir::Stmt::Kind::Declaration) && stmt.declarators.empty(); });
}

/// OpenCL C wants them in the kernel's outermost scope.
void declare_shared(ir::Module& module, ir::Kernel& kernel, const std::vector<Variable*>& needed) {
    ir::Block& body = kernel.body->body;
    for (ir::Stmt& stmt : body) {
        remove_shared_declarations(stmt.body);
        remove_shared_declarations(stmt.otherwise);
    }
    const std::vector<Variable*> declared = ir::variables_of(*kernel.body);
    ir::Block first;
    for (Variable* variable : needed) {
        if (variable->storage != Storage::Shared || std::ranges::count(declared, variable) > 0) continue;
        // Another kernel may declare it too, and need another name for it.
        Variable* own = &module.variables.emplace_back(*variable);
        ir::for_each_expr(body, [&](Expr& expr) { expr.variable = expr.variable == variable ? own : expr.variable; });
        first.push_back(ir::declare(own));
        first.back().trivia = variable->trivia;
    }
    body.insert(body.begin(), first.begin(), first.end());
    for (const Variable* variable : ir::variables_of(*kernel.body)) {
        if (variable->storage != Storage::Shared) continue;
        const std::uint64_t alignment = std::max(variable->alignment, alignment_of(*variable->type));
        kernel.static_shared_bytes =
            (kernel.static_shared_bytes + alignment - 1) / alignment * alignment + size_of(*variable->type);
    }
}

void use_parameters(Expr& expr, const std::map<const Variable*, Variable*>& parameters) {
    const bool is_pointer_to_it = expr.is(Expr::Kind::Decay) && expr[0].is(Expr::Kind::Variable);
    const auto found = parameters.find(is_pointer_to_it ? expr[0].variable : expr.variable);
    if (found == parameters.end()) {
        for (Expr& operand : expr.operands) use_parameters(operand, parameters);
        if (expr.is(Expr::Kind::AddressOf) && expr[0].is(Expr::Kind::Deref)) expr = Expr(std::move(expr[0][0]));
        return;
    }
    Expr pointer = ir::reference(found->second);
    if (!is_pointer_to_it && expr.type->is_array())
        pointer = ir::cast(ir::pointer_to(expr.type, pointer.type->space), pointer);
    expr = is_pointer_to_it ? pointer : ir::deref(pointer);
}

}  // namespace

void pass_variables_down(ir::Module& module) {
    std::map<const ir::Function*, std::vector<Variable*>> needs;
    for (ir::Function* function : ir::reachable_functions(module)) {
        std::vector<Variable*>& needed = needs[function];
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (!expr.callee) return;
            for (Variable* variable : needs.at(expr.callee)) expr.operands.push_back(pointer_to(variable));
        });
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            if (is_passed(expr.variable) && std::ranges::count(needed, expr.variable) == 0)
                needed.push_back(expr.variable);
        });

        const auto kernel = std::ranges::find(module.kernels, function, &ir::Kernel::body);
        const bool is_kernel = kernel != module.kernels.end();
        is_kernel ? declare_shared(module, *kernel, needed) : remove_shared_declarations(function->body);

        std::map<const Variable*, Variable*> parameters;
        for (Variable* variable : needed) {
            if (is_kernel && variable->storage == Storage::Shared) continue;
            Variable* parameter = module.add_variable(variable->name, pointer_to(variable).type);
            parameter->stands_for = variable;
            function->parameters.push_back(parameters[variable] = parameter);
        }
        ir::for_each_stmt(function->body, [&](ir::Stmt& stmt) {
            ir::for_each_own_expr(stmt, [&](Expr& full) { use_parameters(full, parameters); });
        });
    }
}

}  // namespace cu2cl::passes
