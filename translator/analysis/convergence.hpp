// The verifier's rule for Stage::ConvergedBarriers.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// Throws InternalError if only some threads of a block may reach a barrier, a vote or a warp operation.
void verify_convergence(const ir::Module& module);

}  // namespace cu2cl::analysis
