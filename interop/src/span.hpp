// The parts of CUDA's memory that become OpenCL buffers.
#pragma once

#include <cu2cl/internal/hybrid.hpp>

#include <string_view>
#include <vector>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// One allocation or variable.
struct Piece {
    Range range;
    runtime::Access access = runtime::Access::none;
    /// No pointer of the launch is in it, but one may have come from it.
    bool is_neighbour = false;
};

/// What becomes one OpenCL buffer, with CUDA's distances. It is one piece, unless a pointer may belong to another
/// allocation than the one that it is in: CUDA packs them, so `array - first` can lie in an earlier one, and a pointer
/// to the end at the start of the next.
struct Span {
    Range range;
    std::vector<Piece> pieces;
    /// The name of the module's variable that it is, if any.
    std::string_view variable;
    /// A pointer into it is not the start of an allocation, and so may have come from just before it.
    bool has_loose_pointer = false;
};

/// Sorts spans, and makes one of those that overlap.
std::vector<Span> merged(std::vector<Span> parts);

/// The address in CUDA that the start of a span's buffer stands for.
CUdeviceptr buffer_start(const Span& span);

}  // namespace cu2cl::interop
