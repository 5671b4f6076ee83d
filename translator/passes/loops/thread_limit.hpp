// Under `if (threadIdx.x < n)`, the loop over a block's threads can end at n. Under others it can skip threads.
#pragma once

#include <functional>
#include <optional>

#include "ir/ir.hpp"

namespace cu2cl::passes {

struct KnownValues {
    /// The value of a variable that never changes, or null.
    std::function<const ir::Expr*(const ir::Variable*)> definition_of;
    /// Whether the block can compute the expression once, for all of its threads.
    std::function<bool(const ir::Expr&)> is_per_block;
};

/// A long, from which on no threadIdx.x meets the condition.
std::optional<ir::Expr> thread_limit(const ir::Expr& condition, const KnownValues& known);

/// Whether the lanes of a warp agree on a condition, in a block with one axis: `threadIdx.x < 64`, for example.
bool is_same_in_warp(const ir::Expr& condition, const KnownValues& known);

/// The threads that can meet a condition such as `threadIdx.x % 32 == 0`.
ir::ThreadStride thread_stride(const ir::Expr& condition, const KnownValues& known);

}  // namespace cu2cl::passes
