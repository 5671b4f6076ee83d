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
    const analysis::Variables addressed = analysis::addressed_variables(kernel.body);
    std::map<const Variable*, Variable*> pointers;
    ir::Block views;
    ir::for_each_stmt(kernel.body, [&](ir::Stmt& stmt) {
        Variable* array = stmt.declarators.empty() ? nullptr : stmt.declarators[0].variable;
        if (!array || !array->is_per_thread) return;
        const ir::TypeRef private_pointer = ir::decay(ir::reference(array)).type;
        array->storage = ir::Storage::DynamicShared;
        array->is_local_argument = true;
        Variable* parameter = pointers[array] = module.add_variable(array->name, ir::decay(ir::reference(array)).type);
        parameter->stands_for = array;
        kernel.parameters.push_back(parameter);
        stmt.kind = ir::Stmt::Kind::Empty;
        stmt.declarators.clear();
        if (!addressed.contains(array) && !ir::contains_pointers(*array->type)) return;
        // What gets an element's address is made for private memory. A DSP has one flat memory, so a cast will do.
        parameter->name += "_space";
        pointers[array] = module.add_variable(array->name, private_pointer);
        const Expr number = ir::cast(ir::scalar_type(ir::Scalar::ULong), ir::reference(parameter));
        views.push_back(ir::declare(pointers[array], ir::cast(private_pointer, number)));
    });
    kernel.body.insert(kernel.body.begin(), views.begin(), views.end());
    ir::for_each_expr(kernel.body, [&](Expr& expr) {
        if (!expr.is(Expr::Kind::Decay)) return;
        const auto pointer = pointers.find(expr[0].variable);
        expr = pointer != pointers.end() ? ir::reference(pointer->second) : ir::decay(std::move(expr[0]));
    });
}

}  // namespace

void carry_in_local_memory(ir::Module& module) {
    for (const ir::Kernel& kernel : module.kernels) make_arguments(module, *kernel.body);
}

}  // namespace cu2cl::passes
