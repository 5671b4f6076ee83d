// Copies and fills of one, two or three dimensions, between any two kinds of memory.
#pragma once

#include <cu2cl/runtime_types.h>

#include <cstdint>

#include "memory.hpp"

namespace cu2cl::runtime {

/// One side of a transfer: its first byte, and the distances between its rows and between its slices.
struct Layout {
    Address start = 0;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

/// An asynchronous transfer still waits wherever CUDA's does, as for pageable memory.
enum class Timing : std::uint8_t { synchronous, asynchronous };

void copy(Layout to, Layout from, cu2clExtent extent, cu2clMemcpyKind kind, cu2clStream_t stream, Timing timing);
void fill(Layout to, int value, cu2clExtent extent, cu2clStream_t stream);

}  // namespace cu2cl::runtime
