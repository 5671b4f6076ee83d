#include "core/launch/turns.hpp"

#include <algorithm>
#include <limits>

#include "core/device/properties.hpp"
#include "core/launch/checks.hpp"
#include "core/launch/residency.hpp"
#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {
namespace {

struct Header {
    cl_uint next_block = 0;
    cl_uint next_slot = 0;
    cl_uint slots = 0;
    cl_uint slot_words = 0;
    cl_uint dynamic_bytes = 0;
    std::array<cl_uint, 3> unused{};
};

constexpr std::size_t slot_header_bytes = 16;
/// Programs that ask nothing count on a GPU's room, which is at least this many threads.
constexpr std::size_t least_resident_threads = std::size_t{1} << 18U;
/// What that may cost. Only the slots that are used are ever touched.
constexpr std::size_t generous_bytes = std::size_t{64} << 20U;

std::size_t waiting_blocks(const BuiltKernel& kernel, const Geometry& geometry) {
    const std::uint64_t blocks = block_count(geometry);
    if (blocks > std::numeric_limits<cl_int>::max()) {
        refuse(*kernel.info, *kernel.device, cu2clErrorLaunchOutOfResources,
               std::to_string(blocks) + " blocks that may wait for each other", "a count of 31 bits for them");
    }
    return blocks;
}

/// The most that an occupancy answer can have named.
std::size_t promised_blocks(const cu2clDeviceProp& device, std::size_t threads) {
    return most_blocks_per_multiprocessor(device, threads) * device.multiProcessorCount;
}

}  // namespace

unsigned turn_takers(const BuiltKernel& kernel, const Geometry& geometry) {
    // The caches of its cores are not coherent, so one would never see what another writes.
    if (kernel.device->traits.device_class == "c66x") return 1;
    const cu2clDeviceProp& device = properties_of(*kernel.device);
    // A GPU's unit runs many groups at once.
    const std::size_t at_once = kernel.device->traits.runs_items_in_step
                                    ? promised_blocks(device, thread_count(geometry))
                                    : static_cast<std::size_t>(device.multiProcessorCount);
    return static_cast<unsigned>(std::min(waiting_blocks(kernel, geometry), at_once));
}

Handle<cl_mem> create_residents(const BuiltKernel& kernel, const ArgumentInfo& argument, const Geometry& geometry) {
    const std::size_t threads = thread_count(geometry);
    const std::size_t slot_bytes =
        round_up(slot_header_bytes + argument.block_bytes + argument.thread_bytes * threads + geometry.shared_bytes,
                 sizeof(Header));
    const std::size_t promised = promised_blocks(properties_of(*kernel.device), threads);
    const std::size_t generous = std::min(least_resident_threads / threads, generous_bytes / slot_bytes);
    const std::size_t slots = std::min(waiting_blocks(kernel, geometry), std::max(promised, generous));

    Handle<cl_mem> buffer =
        create_buffer(kernel.device->context(), CL_MEM_READ_WRITE, sizeof(Header) + slots * slot_bytes);
    const Header header{.slots = static_cast<cl_uint>(slots),
                        .slot_words = static_cast<cl_uint>(slot_bytes / sizeof(cl_uint)),
                        .dynamic_bytes = static_cast<cl_uint>(geometry.shared_bytes)};
    Queue& queue = kernel.device->side_queue();
    queue.write(buffer.get(), 0, sizeof header, &header);
    queue.submit().wait_locked();
    return buffer;
}

}  // namespace cu2cl::runtime
