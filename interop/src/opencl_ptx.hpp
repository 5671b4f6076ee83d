// NVIDIA's OpenCL compiles to PTX, which differs from CUDA's in how a kernel gets its arguments and its place in the
// grid.
#pragma once

#include <string>
#include <string_view>

namespace cu2cl::interop {

/// The same code for CUDA's loader. A `__constant` argument becomes a pointer to global memory, and a `__local` one an
/// offset in the launch's dynamic shared memory. Empty if it has something that only OpenCL's launches provide.
std::string ptx_for_cuda(std::string_view opencl_ptx);

}  // namespace cu2cl::interop
