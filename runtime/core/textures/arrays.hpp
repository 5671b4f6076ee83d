// CUDA arrays.
#pragma once

#include <cu2cl/textures.h>

#include <vector>

#include "core/memory/box.hpp"
#include "core/support/handle_table.hpp"

namespace cu2cl::runtime {

/// Dense rows, in an allocation of its own or of a mipmapped array.
struct Array {
    Address address;
    cu2clChannelFormatDesc format;
    /// As the program gave it, with 0 for the axes that it lacks.
    cu2clExtent extent;
    unsigned flags;
    bool is_level = false;

    bool has_depth() const { return (flags & (cu2clArrayLayered | cu2clArrayCubemap)) == 0 && extent.depth != 0; }
    std::size_t row_bytes() const;
    std::size_t bytes() const;
    /// Bytes that run on from row to row. Throws if they are not inside.
    Layout run(std::size_t x, std::size_t y, std::size_t size) const;
    /// A box whose `x` and width count bytes. Throws if it is not inside.
    Layout box(cu2clPos corner, cu2clExtent size) const;
};

using Arrays = HandleTable<Array, cu2clArray_const_t>;

/// The levels follow each other in memory.
using MipmappedArrays = HandleTable<std::vector<cu2clArray_const_t>, cu2clMipmappedArray_const_t>;

/// An array that has no address yet. Throws if none can be like this.
Array checked_array(const cu2clChannelFormatDesc* format, cu2clExtent extent, unsigned flags);
/// At least one, and at most `count`, with addresses from 0.
std::vector<Array> levels_of(Array largest, unsigned count);

/// Throws if no texture can have this format.
std::size_t texel_bytes(const cu2clChannelFormatDesc& format);

}  // namespace cu2cl::runtime
