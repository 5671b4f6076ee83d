// What later passes need to know of the functions that lower_recursion has made.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Whether it keeps the frames of a recursion.
bool has_stack(const ir::Function& function);

/// Gives the stack a small size that no build can change, for a function of which each thread of a block keeps one.
void fix_stack(ir::Function& function);

}  // namespace cu2cl::passes
