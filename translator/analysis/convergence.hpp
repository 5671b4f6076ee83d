// Whether the whole group reaches each barrier, in the kernels whose threads are work-items.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// Those of such kernels that wait, callees first.
std::vector<ir::Function*> functions_with_barriers(const ir::Module& module);

/// Whether all threads take the same way to every barrier and warp operation, and none polls.
bool is_convergent(ir::Function& kernel);

/// Throws InternalError if only some threads of a block may reach a barrier, a vote or a warp operation.
void verify_convergence(const ir::Module& module);

}  // namespace cu2cl::analysis
