// On the GPU, a `_sync` operation in one branch meets the same operation in the other, and they exchange values.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Joins two masked branches so that they advance side by side, and such operations that stand directly in them become
/// one. `second_mask` is that of `second`.
ir::Block pair_warp_operations(ir::Block first, ir::Block second, ir::Variable* second_mask);

}  // namespace cu2cl::passes
