// Drivers for processors make loops over the work-items of a group by themselves, but keep every value in memory, and
// miscompile or cannot optimise many kernels with barriers. So one work-item runs each block, in loops that they can
// vectorise.
#include <utility>

#include "passes/loops/passes.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

/// Arrays whose size is a multiple of 4 KiB would all compete for the same lines of the cache.
constexpr unsigned slots_of_padding = 16;

}  // namespace

BlockProgram begin_block_program(ir::Module& module, ir::Kernel& kernel, void (*prepare)(ir::Function&)) {
    kernel.form.loops_over_block = kernel.form.is_own_entry = true;
    kernel.body->grouping = ir::Grouping::OneItemABlock;
    for (unsigned axis = 0; axis < 3; ++axis)
        kernel.form.max_block[axis] = axis < kernel.form.thread_axes ? cuda_max_threads : 1;
    converge_block(module, kernel);
    prepare(*kernel.body);
    copy_changed_parameters(module, kernel);
    BlockProgram program(module, kernel,
                         (kernel.max_threads != 0 ? kernel.max_threads : cuda_max_threads) + slots_of_padding);
    cut_at_barriers(program, std::exchange(kernel.body->body, {}));
    return program;
}

void loop_over_threads(ir::Module& module, ir::Kernel& kernel) {
    BlockProgram program = begin_block_program(module, kernel, interleave_loops);
    kernel.body->body = loop_over_block(kernel, program);
}

void loop_over_blocks(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) {
        if (kernel.form.is_scheduled) loop_over_threads(module, kernel);
    }
}

}  // namespace cu2cl::passes
