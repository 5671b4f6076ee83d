#include "core/textures/arrays.hpp"

#include <algorithm>

#include "core/support/calls.hpp"

namespace cu2cl::runtime {
namespace {

std::size_t at_least_one(std::size_t size) { return std::max<std::size_t>(size, 1); }

bool within(std::size_t start, std::size_t size, std::size_t end) { return start <= end && size <= end - start; }

}  // namespace

std::size_t texel_bytes(const cu2clChannelFormatDesc& format) {
    const auto [x, y, z, w, kind] = format;
    const bool has_size = x == 32 || x == 16 || (x == 8 && kind != cu2clChannelFormatKindFloat);
    const bool has_channels = z == w && ((z == 0 && y == 0) || (y == x && (z == 0 || z == x)));
    if (!has_size || !has_channels || static_cast<unsigned>(kind) >= cu2clChannelFormatKindNone) {
        throw Error(cu2clErrorInvalidChannelDescriptor, "a texel must have 1, 2 or 4 channels of 8, 16 or 32 bits");
    }
    return static_cast<std::size_t>(x + y + z + w) / 8;
}

Array checked_array(const cu2clChannelFormatDesc* format, cu2clExtent extent, unsigned flags) {
    constexpr unsigned known =
        cu2clArrayLayered | cu2clArraySurfaceLoadStore | cu2clArrayCubemap | cu2clArrayTextureGather;
    constexpr std::size_t longest_axis = 131072;
    constexpr std::size_t faces = 6;
    require(format != nullptr && (flags & ~known) == 0, "the format is null, or the flags are unknown");
    const bool is_layered = (flags & cu2clArrayLayered) != 0;
    const bool has_shape = is_layered ? extent.depth != 0 : extent.depth == 0 || extent.height != 0;
    const bool has_faces =
        extent.width == extent.height && (is_layered ? extent.depth % faces == 0 : extent.depth == faces);
    require(extent.width != 0 && has_shape && ((flags & cu2clArrayCubemap) == 0 || has_faces) &&
                std::max({extent.width, extent.height, extent.depth}) <= longest_axis,
            "no array can have this extent");
    return {0, *format, extent, flags};
}

std::vector<Array> levels_of(Array largest, unsigned count) {
    constexpr std::size_t longest_axis = 32768;
    const auto longest = [](const Array& array) {
        return std::max({array.extent.width, array.extent.height, array.has_depth() ? array.extent.depth : 0});
    };
    require(longest(largest) <= longest_axis, "no mipmapped array can have this extent");
    largest.is_level = true;
    std::vector<Array> levels{largest};
    const auto halve = [](std::size_t& size) { size = size > 1 ? size / 2 : size; };
    while (levels.size() < count && longest(levels.back()) > 1) {
        Array next = levels.back();
        next.address += next.bytes();
        halve(next.extent.width);
        halve(next.extent.height);
        if (next.has_depth()) halve(next.extent.depth);
        levels.push_back(next);
    }
    return levels;
}

std::size_t Array::row_bytes() const { return extent.width * texel_bytes(format); }

Layout Array::box(cu2clPos corner, cu2clExtent size) const {
    const std::size_t rows = at_least_one(extent.height);
    require(within(corner.x, size.width, row_bytes()) && within(corner.y, size.height, rows) &&
                within(corner.z, size.depth, at_least_one(extent.depth)),
            "the copy passes an edge of the array");
    return {address + corner.x + (corner.y + corner.z * rows) * row_bytes(), row_bytes(), rows * row_bytes()};
}

std::size_t Array::bytes() const { return row_bytes() * at_least_one(extent.height) * at_least_one(extent.depth); }

Layout Array::run(std::size_t x, std::size_t y, std::size_t size) const {
    const Layout layout = box({x, y, 0}, {0, 1, 1});
    require(within(layout.start - address, size, layout.slice_pitch), "the copy passes the end of the array");
    return layout;
}

}  // namespace cu2cl::runtime
