// What an FPGA image is specialised to: noted from the launches of one run, and checked at those of the next.
#pragma once

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

void note_launch(format::SeenLaunches& seen, const KernelInfo& kernel, const Geometry& geometry,
                 void* const* parameters);

/// Throws, with the way to widen it, if the kernel's device runs an image that does not take this launch.
void check_image_fit(const BuiltKernel& kernel, const Geometry& geometry, void* const* parameters);

}  // namespace cu2cl::runtime
