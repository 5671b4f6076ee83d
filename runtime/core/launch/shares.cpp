#include "core/launch/shares.hpp"

#include <algorithm>
#include <utility>

#include "core/device/properties.hpp"

namespace cu2cl::runtime {

std::array<unsigned, 3> sharing_grid(const BuiltKernel& kernel, const Geometry& geometry) {
    // Further shares even out the cores' work, and beside this many blocks their start costs nothing.
    constexpr std::uint64_t blocks_of_a_share = 1024;
    std::array<unsigned, 3> groups = geometry.grid;
    std::uint64_t blocks = 1;
    for (std::size_t axis = 0; axis < kernel.info->loop_axes; ++axis) blocks *= std::exchange(groups.at(axis), 1);
    const auto cores = static_cast<std::uint64_t>(properties_of(*kernel.device).multiProcessorCount);
    // The last axis is the one that is shared.
    groups[0] = static_cast<unsigned>(std::min<std::uint64_t>(cores * (blocks / blocks_of_a_share / cores + 1),
                                                              geometry.grid.at(kernel.info->loop_axes - 1)));
    return groups;
}

}  // namespace cu2cl::runtime
