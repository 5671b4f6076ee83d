// Only the threads of one block reach its shared memory, and one work-item runs them all, one at a time.
#include "ir/builtins/atomic_operations.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"

namespace cu2cl::passes {

void plain_local_atomics(ir::Module& module) {
    std::set<const ir::Function*> scheduled = ir::scheduled_functions(module);
    for (const ir::Kernel& kernel : module.kernels) {
        if (kernel.form.is_scheduled) continue;
        for (const ir::Function* function : ir::call_tree(kernel.body)) scheduled.erase(function);
    }
    for (ir::Function* function : ir::reachable_functions(module)) {
        if (!scheduled.contains(function)) continue;
        ir::for_each_expr(function->body, [](ir::Expr& expr) {
            const builtins::Builtin* plain = builtins::plain_row(expr);
            if (plain && expr[0].type->space == ir::Space::Local) expr.builtin = plain;
        });
    }
}

}  // namespace cu2cl::passes
