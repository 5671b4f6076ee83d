#include "core/launch/residency.hpp"

#include <algorithm>

#include "core/device/cuda_limits.hpp"
#include "core/device/properties.hpp"
#include "core/launch/checks.hpp"

namespace cu2cl::runtime {
namespace {

std::size_t multiprocessors(const Device& device) {
    return static_cast<std::size_t>(properties_of(device).multiProcessorCount);
}

/// A form in which one work-item runs a block sets blocks aside by itself; see turns.hpp.
bool relies_on_the_driver(const KernelInfo& kernel) {
    return kernel.polls && kernel.find(ArgumentKind::residents) == nullptr;
}

/// What the driver is sure to keep on a multiprocessor. OpenCL has no query for it, nor for a kernel's registers.
std::size_t blocks_kept_by_driver(const BuiltKernel& kernel, std::size_t threads, std::size_t shared_bytes) {
    if (kernel.device->traits.register_limit_option.empty()) return 1;
    // The system takes 1 KiB for each block, the driver a few bytes, and the sum is rounded.
    const std::size_t shared = round_up(kernel.local_bytes + shared_bytes + 1024 + 128, 256);
    return std::clamp<std::size_t>(kernel.device->limits.local_bytes / shared, 1, most_threads_per_block / threads);
}

/// On the whole of the kernel's device.
std::size_t resident_blocks(const RegisteredKernel& kernel, std::size_t threads, std::size_t shared_bytes) {
    if (threads > block_limit(kernel) || shared_bytes > dynamic_shared_limit(kernel)) return 0;
    const BuiltKernel& built = *kernel.built;
    const cu2clDeviceProp& device = properties_of(*built.device);
    const std::size_t whole_warps = round_up(threads, static_cast<std::size_t>(device.warpSize));
    std::size_t blocks = most_blocks_per_multiprocessor(device, whole_warps);
    if (const std::size_t shared = built.info->static_shared_bytes + shared_bytes; shared != 0) {
        blocks = std::min(blocks, device.sharedMemPerMultiprocessor / shared);
    }
    if (relies_on_the_driver(*built.info)) {
        blocks = std::min(blocks, blocks_kept_by_driver(built, whole_warps, shared_bytes));
    }
    return blocks * multiprocessors(*built.device);
}

}  // namespace

std::size_t most_blocks_per_multiprocessor(const cu2clDeviceProp& device, std::size_t threads) {
    return std::clamp<std::size_t>(device.maxThreadsPerMultiProcessor / threads, 1, device.maxBlocksPerMultiProcessor);
}

int blocks_per_multiprocessor(const RegisteredKernel& kernel, const Device& reported, std::size_t threads,
                              std::size_t shared_bytes) {
    const std::size_t blocks = resident_blocks(kernel, threads, shared_bytes);
    // Zero would say that the kernel cannot run at all.
    if (blocks == 0) return 0;
    const std::size_t share = blocks / std::max(multiprocessors(reported), multiprocessors(*kernel.built->device));
    return static_cast<int>(std::max<std::size_t>(share, 1));
}

void check_residency(const RegisteredKernel& kernel, const Geometry& geometry) {
    const std::uint64_t blocks = block_count(geometry);
    const std::size_t resident = resident_blocks(kernel, thread_count(geometry), geometry.shared_bytes);
    if (blocks <= resident) return;
    throw Error(cu2clErrorCooperativeLaunchTooLarge,
                kernel_label(*kernel.built->info) + " was not launched: its cooperative launch has " +
                    std::to_string(blocks) + " blocks, and " + kernel.built->device->label() + " runs " +
                    std::to_string(resident) + " of them together");
}

bool needs_register_limit(const BuiltKernel& kernel, const Geometry& geometry) {
    return relies_on_the_driver(*kernel.info) && !kernel.device->traits.register_limit_option.empty() &&
           block_count(geometry) > multiprocessors(*kernel.device);
}

std::string register_limit(const Device& device) {
    return std::string(device.traits.register_limit_option) +
           std::to_string(registers_per_block / most_threads_per_block);
}

}  // namespace cu2cl::runtime
