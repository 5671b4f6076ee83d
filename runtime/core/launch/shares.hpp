// Launches in a form whose work-groups each loop over a share of the grid, as a DSP's cores do.
#pragma once

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// Along one axis. The translator counts on it, to know that an index does not wrap.
constexpr unsigned most_shared_blocks = 1U << 20U;

inline bool shares_blocks(const KernelInfo& kernel) { return kernel.loops_over_block && kernel.loop_axes != 0; }

/// How many work-groups to enqueue along each axis.
std::array<unsigned, 3> sharing_grid(const BuiltKernel& kernel, const Geometry& geometry);

}  // namespace cu2cl::runtime
