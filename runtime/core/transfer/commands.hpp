// The OpenCL commands that move a box, where at least one side is a device's buffer.
#pragma once

#include "core/memory/box.hpp"
#include "core/memory/operation.hpp"

namespace cu2cl::runtime {

inline std::size_t volume(cu2clExtent extent) { return extent.width * extent.height * extent.depth; }

inline Layout packed_at(Address start, cu2clExtent extent) {
    return {start, extent.width, extent.width * extent.height};
}

inline bool is_packed(const Layout& layout, cu2clExtent extent) {
    return (extent.height == 1 || layout.row_pitch == extent.width) &&
           (extent.depth == 1 || layout.slice_pitch == extent.width * extent.height);
}

/// From the first byte to the last. Throws if that overflows.
std::size_t span_of(const Layout& layout, cu2clExtent extent);

/// A checked side of a transfer. Managed and pinned memory count as the host's, which always has their newest bytes.
struct Side : Layout {
    /// Null for the host's memory.
    Allocation* allocation = nullptr;
    bool pageable = false;
    /// The allocation's buffer, once an operation uses it; `start` is then an offset in that.
    cl_mem buffer = nullptr;

    void use_in(Operation& operation, Access access, cu2clExtent extent) {
        if (allocation == nullptr) return;
        const bool replaces_all = writes(access) && volume(extent) == allocation->size;
        buffer = operation.use(*allocation, access, replaces_all).buffer;
        start = allocation->offset_of(start);
    }

    Address row(std::size_t y, std::size_t z) const { return start + y * row_pitch + z * slice_pitch; }
};

template <class Visit>
void for_each_row(cu2clExtent extent, Visit visit) {
    for (std::size_t z = 0; z < extent.depth; ++z) {
        for (std::size_t y = 0; y < extent.height; ++y) visit(y, z);
    }
}

Point enqueue_transfer(Queue& queue, Side to, Side from, cu2clExtent extent);

}  // namespace cu2cl::runtime
