// The passes that keep CUDA's barriers and warps on a device whose work-items are the threads.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Puts barriers where code counts on the threads of a warp moving in step through volatile shared memory.
void order_lock_step_code(ir::Module& module);

/// Makes the whole group reach every barrier: threads that return or branch away go on with their work switched off.
void converge_barriers(ir::Module& module);

/// Tells the kernels whose barriers any driver gets right from those that old PoCL may miscompile.
void classify_barriers(ir::Module& module);

}  // namespace cu2cl::passes
