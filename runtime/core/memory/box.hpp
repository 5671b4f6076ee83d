// What a copy or a fill of one, two or three dimensions is to do.
#pragma once

#include <cu2cl/runtime_types.h>

#include <cstdint>

#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {

/// One side of a transfer: its first byte, and the distances between its rows and between its slices.
struct Layout {
    Address start = 0;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

inline Layout pitched(const void* start, size_t pitch, size_t width) {
    if (width > pitch) throw Error(cu2clErrorInvalidPitchValue, "a row is wider than its pitch");
    return {address_of(start), pitch};
}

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

struct Fill {
    Layout to;
    Pattern pattern;
    cu2clExtent extent;
};

}  // namespace cu2cl::runtime
