#include "core/launch/residency.hpp"

#include <algorithm>

#include "core/device/properties.hpp"
#include "core/launch/checks.hpp"

namespace cu2cl::runtime {
namespace {

std::size_t multiprocessors(const Device& device) {
    return static_cast<std::size_t>(properties_of(device).multiProcessorCount);
}

/// On the whole of the kernel's device.
std::size_t resident_blocks(const RegisteredKernel& kernel, std::size_t threads, std::size_t shared_bytes) {
    if (threads > block_limit(kernel) || shared_bytes > dynamic_shared_limit(kernel)) return 0;
    const BuiltKernel& built = *kernel.built;
    const cu2clDeviceProp& device = properties_of(*built.device);
    const auto whole_warps = static_cast<int>(round_up(threads, static_cast<std::size_t>(device.warpSize)));
    auto blocks = static_cast<std::size_t>(
        std::clamp(device.maxThreadsPerMultiProcessor / whole_warps, 1, device.maxBlocksPerMultiProcessor));
    if (const std::size_t shared = built.info->static_shared_bytes + shared_bytes; shared != 0) {
        blocks = std::min(blocks, device.sharedMemPerMultiprocessor / shared);
    }
    return blocks * multiprocessors(*built.device);
}

}  // namespace

int blocks_per_multiprocessor(const RegisteredKernel& kernel, const Device& reported, std::size_t threads,
                              std::size_t shared_bytes) {
    const std::size_t blocks = resident_blocks(kernel, threads, shared_bytes);
    // Zero would say that the kernel cannot run at all.
    if (blocks == 0) return 0;
    const std::size_t share = blocks / std::max(multiprocessors(reported), multiprocessors(*kernel.built->device));
    return static_cast<int>(std::max<std::size_t>(share, 1));
}

void check_residency(const RegisteredKernel& kernel, const Geometry& geometry) {
    const std::size_t blocks = std::size_t{geometry.grid[0]} * geometry.grid[1] * geometry.grid[2];
    const std::size_t resident = resident_blocks(kernel, thread_count(geometry), geometry.shared_bytes);
    if (blocks <= resident) return;
    throw Error(cu2clErrorCooperativeLaunchTooLarge,
                kernel_label(*kernel.built->info) + " was not launched: its cooperative launch has " +
                    std::to_string(blocks) + " blocks, and " + kernel.built->device->label() + " runs " +
                    std::to_string(resident) + " of them together");
}

}  // namespace cu2cl::runtime
