// What a kernel needs before its threads can become the rounds of a loop.
#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/support.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {

using ir::Expr;
using ir::Variable;

Queries queries_in(const ir::Block& body) {
    Queries queries;
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (expr.is(Expr::Kind::WorkItem)) queries.emplace(expr.query, expr.integer);
    });
    return queries;
}

unsigned thread_axes_of(const ir::Kernel& kernel) {
    unsigned axes = 1;
    for (const auto& [query, axis] : queries_in(kernel.body->body)) {
        const bool tells_threads_apart = query == ir::Query::LocalId || query == ir::Query::GlobalId;
        if (tells_threads_apart) axes = std::max(axes, static_cast<unsigned>(axis) + 1);
    }
    return axes;
}

void pass_queries_down(ir::Module& module) {
    std::map<const ir::Function*, Queries> needs;
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (!expr.callee) return;
            for (const auto& [query, axis] : needs.at(expr.callee)) {
                expr.operands.push_back(ir::work_item(query, static_cast<int>(axis)));
            }
        });
        if (std::ranges::count(module.kernels, function, &ir::Kernel::body) > 0) continue;
        for (const auto& wanted : needs[function] = queries_in(function->body)) {
            Variable* parameter =
                module.add_variable(name_of(wanted.first, wanted.second), ir::scalar_type(ir::Scalar::UInt));
            function->parameters.push_back(parameter);
            ir::for_each_expr(function->body, [&](Expr& expr) {
                if (expr.is(Expr::Kind::WorkItem) && std::pair(expr.query, expr.integer) == wanted) {
                    expr = ir::reference(parameter);
                }
            });
        }
    }
}

std::string support_obstacle(const ir::Kernel& kernel) {
    std::string obstacle;
    for (const ir::Function* function : ir::call_tree(kernel.body)) {
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            if (!expr.builtin || !builtins::traits_of(expr).names_thread) return;
            obstacle = expr.builtin->synchronizes() ? "its threads vote at a barrier"
                                                    : "an assert must name its thread (-DNDEBUG drops it)";
        });
    }
    return obstacle;
}

ir::Block take_local_memory(ir::Block& body) {
    const auto is_local = [](const ir::Stmt& stmt) {
        return !stmt.declarators.empty() && stmt.declarators[0].variable->storage == ir::Storage::Shared;
    };
    ir::Block locals;
    std::ranges::copy_if(body, std::back_inserter(locals), is_local);
    std::erase_if(body, is_local);
    return locals;
}

std::vector<Variable*> copy_changed_parameters(ir::Module& module, const ir::Kernel& kernel, ir::Block& body) {
    const Variables changed = changed_variables(body);
    std::vector<Variable*> copied;
    for (Variable* parameter : kernel.body->parameters) {
        if (!changed.contains(parameter)) continue;
        Variable* own = module.add_variable(parameter->name, parameter->type);
        ir::for_each_expr(body, [&](Expr& expr) { expr.variable = expr.variable == parameter ? own : expr.variable; });
        body.insert(body.begin(), ir::declare(own, ir::reference(parameter)));
        copied.push_back(parameter);
    }
    return copied;
}

}  // namespace cu2cl::passes
