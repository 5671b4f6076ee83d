// Finds the CUDA memory that a launch can reach, and what it may do there.
#pragma once

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/interop.hpp>

#include <string_view>
#include <vector>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// One allocation or variable.
struct Piece {
    Range range;
    runtime::Access access = runtime::Access::none;
};

/// What becomes one OpenCL buffer. It is one piece, unless a pointer may belong to either of two neighbours: CUDA packs
/// its allocations, so `array - 1` can lie in the one before, and a pointer to the end at the start of the next.
struct Span {
    Range range;
    std::vector<Piece> pieces;
    /// The name of the module's variable that it is, if any.
    std::string_view variable;
};

/// By address. For a kernel that loads pointers this reads CUDA's memory, which must be up to date and at rest.
std::vector<Span> find_reach(const detail::CudaRuntime& cuda, const runtime::RoutedKernel& kernel,
                             void* const* parameters);

}  // namespace cu2cl::interop
