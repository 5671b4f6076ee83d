// The variables that all threads of a block change alike, such as `half` in
//
//     while (half != 0) { ...; __syncthreads(); half /= 2; }
//
// One copy serves the block, and a loop over threads can then end at it.
#pragma once

#include "analysis/variables.hpp"

namespace cu2cl::passes {

/// The variable, if the statement does nothing but declare or change one; else null.
const ir::Variable* variable_set_by(const ir::Stmt& stmt);

/// `body` is the kernel's, and all threads reach each of its barriers.
analysis::Variables find_block_variables(const ir::Function& kernel, const ir::Block& body, bool only_integers);

}  // namespace cu2cl::passes
