// On CUDA's own GPU, what the OpenCL driver has compiled runs in CUDA's context, on CUDA's memory. Nothing is copied,
// so every pointer means what it does under CUDA. Guarded by the runtime's lock.
#pragma once

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/interop.hpp>

#include <optional>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// Whether its launches take their place in a stream and return, as CUDA's do. One that may print is waited for.
bool is_asynchronous(const runtime::RoutedKernel& kernel);

/// Returns nothing, and has run nothing, if the launch has to be staged.
std::optional<runtime::KernelOutput> run_in_place(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                                                  const runtime::Geometry& geometry, void* const* parameters,
                                                  CUstream stream);

}  // namespace cu2cl::interop
