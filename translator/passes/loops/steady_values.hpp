// On an FPGA, an array with an element for each thread is a RAM. These find the values that need none: those that
// depend on no thread's index, and on no memory that the kernel changes.
#pragma once

#include "analysis/variables.hpp"

namespace cu2cl::passes {

/// Whether nothing changes this place in memory while the kernel runs. `definitions` lead from pointers to parameters.
bool is_read_only(const ir::Kernel& kernel, const ir::Expr& place, const analysis::Definitions& definitions);

/// Of the `carried` variables of a kernel, takes out the declarations of those to which every thread gives the same
/// value in one statement, and returns them. The block needs one copy of each. They are Storage::Shared, so that only
/// threads that run will write to them.
ir::Block share_steady_values(ir::Module& module, ir::Kernel& kernel, const analysis::Variables& carried);

}  // namespace cu2cl::passes
