// A C66x has 10 KB of stack, and 768 KB of local memory.
#include <algorithm>

#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Variable;

void make_arguments(ir::Module& module, ir::Function& kernel) {
    // The helpers that get an element's address are made for private memory.
    const analysis::Variables addressed = analysis::addressed_variables(kernel.body);
    std::map<const Variable*, Variable*> parameters;
    ir::for_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
        Variable* array = stmt.declarators.empty() ? nullptr : stmt.declarators[0].variable;
        if (!array || !array->is_per_thread || addressed.contains(array) || ir::contains_pointers(*array->type)) return;
        array->storage = ir::Storage::DynamicShared;
        array->is_local_argument = true;
        Variable* parameter = parameters[array] =
            module.add_variable(array->name, ir::decay(ir::reference(array)).type);
        parameter->stands_for = array;
        kernel.parameters.push_back(parameter);
        stmt.kind = ir::Stmt::Kind::Empty;
        stmt.declarators.clear();
    });
    ir::for_each_expr(kernel.body, [&](Expr& expr) {
        if (!expr.is(Expr::Kind::Decay)) return;
        const auto parameter = parameters.find(expr[0].variable);
        expr = parameter != parameters.end() ? ir::reference(parameter->second) : ir::decay(std::move(expr[0]));
    });
}

}  // namespace

void carry_in_local_memory(ir::Module& module) {
    for (const ir::Kernel& kernel : module.kernels) make_arguments(module, *kernel.body);
}

}  // namespace cu2cl::passes
