// Dynamic shared memory of 48 KiB and more on NVIDIA's OpenCL. Its driver refuses a __local argument of that size, but
// gives a __local array all that the GPU has. So such a launch runs a wrapper that declares the array.
#pragma once

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// `kernel`, or its wrapper if the launch needs one. A wrapper is built for each size.
BuiltKernel& kernel_with_room(BuiltKernel& kernel, std::size_t dynamic_bytes);

}  // namespace cu2cl::runtime
