#include "core/memory/clusters.hpp"

#include <algorithm>

namespace cu2cl::runtime {
namespace {

bool are_close(const Allocation& lower, const Allocation& upper) {
    return lower.kind == MemoryKind::registered && upper.kind == MemoryKind::registered &&
           upper.address - lower.end() <= 2 * registered_reach;
}

/// NVIDIA's driver gives each part memory of its own for as long as no command has used the whole.
Handle<cl_mem> create_placed_buffer(Device& device, std::size_t size) {
    Handle<cl_mem> buffer = create_buffer(device.context(), CL_MEM_READ_WRITE, size);
    device.side_queue().clear(buffer.get(), size).wait_locked();
    return buffer;
}

}  // namespace

void Cluster::regroup(const AddressSpace& space, Address address) {
    const auto& all = space.all();
    const auto group_around = [&](auto at) {
        if (at->second->kind != MemoryKind::registered) return;
        while (at != all.begin() && are_close(*std::prev(at)->second, *at->second)) --at;
        const auto cluster = std::make_shared<Cluster>();
        std::vector<Allocation*>& members = cluster->members_;
        for (; at != all.end() && (members.empty() || are_close(*members.back(), *at->second)); ++at) {
            members.push_back(at->second.get());
        }
        for (Allocation* member : members) {
            if (members.size() == 1 && !member->cluster) return;
            member->cluster = members.size() > 1 ? cluster : nullptr;
            // The host has their newest bytes, and each use of one has been waited for.
            std::erase_if(member->replicas, [](const Replica& replica) { return replica.mirror; });
        }
    };
    const auto above = all.lower_bound(address);
    if (above != all.begin()) group_around(std::prev(above));
    if (above != all.end()) group_around(above);
}

Handle<cl_mem> Cluster::part_for(const Allocation& member, Device& device, std::size_t size) {
    const Address first = members_.front()->address / part_alignment * part_alignment;
    const std::size_t span = round_up(members_.back()->end() - first, part_alignment);
    const std::size_t alignment = device_info<cl_uint>(device.found.id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    const auto origin_of = [&](const Allocation* one) -> std::size_t { return one->address - one->lead - first; };
    const auto is_aligned = [&](const Allocation* one) { return origin_of(one) % alignment == 0; };
    if (span > device.limits.buffer_bytes || !std::ranges::all_of(members_, is_aligned)) return {};

    Handle<cl_mem>& whole = buffers_[&device];
    if (!whole) whole = create_placed_buffer(device, span);
    const cl_buffer_region region{origin_of(&member), size};
    cl_int status = CL_SUCCESS;
    Handle<cl_mem> part(clCreateSubBuffer(whole.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
    check(status, "clCreateSubBuffer");
    return part;
}

}  // namespace cu2cl::runtime
