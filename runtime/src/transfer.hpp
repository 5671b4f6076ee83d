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

/// An asynchronous transfer still waits wherever CUDA's does, as for pageable memory. One in a graph never reads that
/// early, since a node before it may write it.
enum class Timing : std::uint8_t { synchronous, asynchronous, in_graph };

struct Copy {
    Layout to;
    Layout from;
    cu2clExtent extent;
    cu2clMemcpyKind kind;
};

/// The low `bytes` of `value`, repeated.
struct Pattern {
    std::uint32_t value;
    std::size_t bytes;
};

struct Node;

Layout pitched(const void* start, std::size_t pitch, std::size_t width);
Copy box_copy(const cu2clMemcpy3DParms* parameters);

void copy(Layout to, Layout from, cu2clExtent extent, cu2clMemcpyKind kind, cu2clStream_t stream, Timing timing);
void fill(Layout to, Pattern pattern, cu2clExtent extent, cu2clStream_t stream);
Node copy_node(const Copy& transfer);
Node fill_node(Layout to, Pattern pattern, cu2clExtent extent);

}  // namespace cu2cl::runtime
