// Finds the CUDA memory that a launch can reach, and what it may do there.
#pragma once

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/interop.hpp>

#include <set>
#include <vector>

#include "origins.hpp"
#include "span.hpp"

namespace cu2cl::interop {

/// A kernel has gone from the memory at one address to that at another.
struct Leap {
    CUdeviceptr from;
    CUdeviceptr to;

    auto operator<=>(const Leap&) const = default;
};

/// Only for a variable that the kernel uses: asking for one that nvcc has dropped would leave an error for the program
/// to find.
CUdeviceptr variable_address(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const runtime::ArgumentInfo& argument);

/// By address. For a kernel that loads pointers this reads CUDA's memory, which must be up to date and at rest.
std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             const runtime::Geometry& geometry, void* const* parameters, Straying straying,
                             const std::set<Leap>& leaps = {});

}  // namespace cu2cl::interop
