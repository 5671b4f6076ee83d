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

/// Nothing keeps the program from freeing an allocation that it has not given to the kernel.
inline bool is_gone(const Piece& piece) { return piece.is_neighbour && !allocation_at(piece.range.start); }

/// What becomes one OpenCL buffer, with CUDA's distances. It is one piece, unless a pointer may belong to another
/// allocation than the one that it is in: CUDA packs them, so `array - first` can lie in an earlier one, and a pointer
/// to the end at the start of the next.
struct Span {
    Range range;
    std::vector<Piece> pieces;
    /// The name of the module's variable that it is, if any.
    std::string_view variable;
    /// How many of the kernel's ways to memory lead into it. Stored pointers count as several.
    std::size_t pointers = 0;
    /// What the kernel may do through those that are arguments.
    runtime::Access access = runtime::Access::none;
};

/// Sorts spans, and makes one of those that overlap.
std::vector<Span> merged(std::vector<Span> parts);

/// The address in CUDA that the start of a span's buffer stands for.
CUdeviceptr buffer_start(const Span& span);

}  // namespace cu2cl::interop
