#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {

void restrict_distinct_buffers(ir::Module& module) {
    for (const ir::Kernel& kernel : module.kernels) {
        for (std::size_t i = 0; kernel.form.has_distinct_buffers && i < kernel.arguments.size(); ++i) {
            const ir::Argument::Kind kind = kernel.arguments[i].kind;
            if (kind != ir::Argument::Kind::Buffer && kind != ir::Argument::Kind::Variable) continue;
            ir::TypeRef& type = kernel.entry->parameters[i]->type;
            type = ir::modified(type, [](ir::Type& pointer) { pointer.is_restrict = true; });
        }
    }
}

}  // namespace cu2cl::passes
