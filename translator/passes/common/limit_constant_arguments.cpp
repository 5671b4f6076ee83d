#include <set>

#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {

void limit_constant_arguments(ir::Module& module) {
    // The least that CL_DEVICE_MAX_CONSTANT_ARGS may be, and what PoCL has.
    constexpr std::size_t limit = 8;
    for (const ir::Kernel& kernel : module.kernels) {
        std::set<const ir::Variable*> kept;
        for (const ir::Function* function : ir::call_tree(kernel.body)) {
            ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
                ir::Variable* variable = expr.variable;
                if (!variable || variable->storage != ir::Storage::ConstantSymbol || kept.contains(variable)) return;
                if (kept.size() < limit) {
                    kept.insert(variable);
                } else {
                    variable->storage = ir::Storage::DeviceSymbol;
                }
            });
        }
    }
}

}  // namespace cu2cl::passes
