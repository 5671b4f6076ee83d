// Runs a kernel on copies of CUDA's memory. Until they are written back nothing has happened, so a run that lacked an
// allocation, or that CUDA has overtaken, is made again. Guarded by the runtime's lock.
#pragma once

#include "reach.hpp"

namespace cu2cl::interop {

/// The work that the launch follows must be finished. Throws OutOfReach if only CUDA can run it rightly.
runtime::KernelOutput run_staged(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                                 const runtime::Geometry& geometry, void* const* parameters);

}  // namespace cu2cl::interop
