// Makes a run of statements into one Block, which later passes take or leave whole.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Encloses [first, last). The variables that outlive it are declared ahead. Returns the position of the Block.
std::size_t enclose(ir::Module& module, ir::Block& block, std::size_t first, std::size_t last, ir::Stmt::Flow flow);

/// Encloses each goto with its label, in as few statements as hold both.
void enclose_gotos(ir::Module& module, ir::Block& block);

}  // namespace cu2cl::passes
