// What only NVIDIA's OpenCL compiler takes: inline PTX.
#include "builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/passes.hpp"

namespace cu2cl::passes {

void use_native_warps(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [](ir::Expr& expr) {
            if (!expr.builtin) return;
            if (const auto* native = builtins::find("nvidia." + expr.builtin->name, builtins::subject_of(expr)))
                expr.builtin = native;
        });
    }
}

void drop_inline_ptx(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) {
        for (const ir::Function* function : ir::call_tree(kernel.body)) {
            ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
                if (!expr.builtin || expr.builtin->name != builtins::inline_ptx) return;
                kernel.needs_nvidia = true;
                if (module.has_nvidia_form) return;
                throw Refusal(expr.where, "this inline PTX has no counterpart in portable OpenCL C",
                              "write it in CUDA C++; or keep it for NVIDIA's GPUs alone, with --target nvidia; or " +
                                  std::string(leave_in_cuda));
            });
        }
        if (!kernel.needs_nvidia) continue;
        kernel.body->body.assign(1, {});
        kernel.body->body[0].trivia.leading = {"// It has inline PTX, so only the nvidia form can run it."};
    }
}

}  // namespace cu2cl::passes
