#include "core/memory/operation.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/system/pages.hpp"
#include "core/memory/clusters.hpp"
#include "core/memory/spacing.hpp"

namespace cu2cl::runtime {
namespace {

/// Bounds the host memory that a transfer needs.
constexpr std::size_t transfer_chunk = std::size_t{4} << 20U;

/// Reads the allocation's bytes from a replica, and calls `take(offset, size, bytes)` for each piece.
template <class Take>
void read_in_chunks(Queue& queue, const Allocation& allocation, const Replica& replica, Take take) {
    const auto chunk = std::make_unique_for_overwrite<std::byte[]>(std::min(transfer_chunk, allocation.size));
    for (std::size_t offset = 0; offset < allocation.size; offset += transfer_chunk) {
        const std::size_t size = std::min(transfer_chunk, allocation.size - offset);
        queue.read(replica.buffer, allocation.lead + offset, size, chunk.get());
        take(offset, size, chunk.get());
    }
}

std::size_t buffer_size(const Allocation& allocation, const Device& device) {
    // Programs get away with reading into the padding of CUDA's allocations, unless a device is there to report that.
    // Atomics on bytes work on whole words.
    const bool exact = device.traits.checks_accesses || allocation.kind == MemoryKind::registered;
    return round_up(allocation.lead + std::max<std::size_t>(allocation.size, 1), exact ? 4 : allocation_alignment);
}

/// In this process, a buffer that the driver allocates is among the program's own data, which a kernel's stray access
/// would damage unseen.
Handle<cl_mem> create_device_buffer(const Allocation& allocation, Device& device, std::size_t size) {
    using Pages = std::shared_ptr<void>;
    auto pages = std::make_unique<Pages>();
    if (is_device_address(allocation.address) && device.runs_in_this_process()) {
        *pages = system::pages_at(backing_of(allocation.address - allocation.lead), size);
    }
    if (!*pages) return create_buffer(device.context(), CL_MEM_READ_WRITE, size);
    Handle<cl_mem> buffer = create_buffer(device.context(), CL_MEM_USE_HOST_PTR, size, pages->get());
    // Pending commands, and the program's own OpenCL code, may hold the buffer longer than the allocation does.
    const auto release = [](cl_mem /*buffer*/, void* held) { delete static_cast<Pages*>(held); };
    check(clSetMemObjectDestructorCallback(buffer.get(), release, pages.get()), "clSetMemObjectDestructorCallback");
    std::ignore = pages.release();
    return buffer;
}

Replica& replica_on(Allocation& allocation, Device& device) {
    std::list<Replica>& replicas = allocation.replicas;
    for (auto replica = replicas.begin(); replica != replicas.end(); ++replica) {
        if (replica->device != &device) continue;
        replicas.splice(replicas.begin(), replicas, replica);
        return *replica;
    }
    const std::size_t size = buffer_size(allocation, device);
    if (size > device.limits.buffer_bytes) {
        throw PortError(cu2clErrorMemoryAllocation, "an allocation needs " + std::to_string(size) + " bytes, and " +
                                                        device.label() + " allows " +
                                                        std::to_string(device.limits.buffer_bytes) + " in one buffer");
    }
    Replica replica;
    replica.device = &device;
    replica.mirror = allocation.host_visible() && !device.shares_host_memory();
    if (allocation.host_visible() && !replica.mirror) {
        replica.owned = create_buffer(device.context(), CL_MEM_USE_HOST_PTR, size,
                                      pointer_to(allocation.address - allocation.lead));
    } else if (allocation.cluster) {
        replica.owned = allocation.cluster->part_for(allocation, device, size);
    }
    if (!replica.owned) replica.owned = create_device_buffer(allocation, device, size);
    replica.buffer = replica.owned.get();
    return replicas.emplace_front(std::move(replica));
}

using Kind = Operation::Kind;

void follow_conflicts(Queue& queue, Replica& replica, bool writing, Kind kind) {
    const bool follows_all = kind == Kind::exclusive || !queue.device().traits.shares_buffers_between_queues;
    for (const Replica::Use& use : replica.uses) {
        const Ticket needed = std::max(use.prompt_write, kind == Kind::native ? use.native_write : 0);
        queue.follow({use.queue, !follows_all ? needed : writing ? use.any : use.write});
    }
}

void record_use(Replica& replica, Point point, bool written, Kind kind) {
    std::erase_if(replica.uses, [&](const Replica::Use& use) {
        return use.queue != point.queue && Point{use.queue, use.any}.known_reached();
    });
    auto use = std::find_if(replica.uses.begin(), replica.uses.end(),
                            [&](const Replica::Use& known) { return known.queue == point.queue; });
    if (use == replica.uses.end()) use = replica.uses.insert(use, {point.queue});
    use->any = point.ticket;
    if (!written) return;
    use->write = point.ticket;
    if (kind == Kind::native) use->native_write = point.ticket;
    if (kind == Kind::exclusive || point.queue->is_prompt()) use->prompt_write = point.ticket;
}

/// Sends the mirror what the host has changed. The host writes without telling, so this compares every byte.
void refresh_mirror(Queue& queue, const Allocation& allocation, Replica& mirror) {
    const std::byte* const host = pointer_to(allocation.address);
    const bool first = mirror.twin.empty();
    Bytes twin = std::move(mirror.twin);  // If a write fails, the next use starts afresh.
    twin.resize(allocation.size);
    for (std::size_t offset = 0; offset < allocation.size; offset += transfer_chunk) {
        const std::size_t size = std::min(transfer_chunk, allocation.size - offset);
        if (!first && std::memcmp(host + offset, &twin[offset], size) == 0) continue;
        std::memcpy(&twin[offset], host + offset, size);
        queue.write(mirror.buffer, allocation.lead + offset, size, &twin[offset]);
    }
    mirror.twin = std::move(twin);
}

/// Writes to the host only the bytes that the device changed: other threads and streams may own the rest.
void merge_mirror(Queue& queue, const Allocation& allocation, Replica& mirror) {
    constexpr std::size_t line = 256;
    std::byte* const host = pointer_to(allocation.address);
    Bytes twin = std::move(mirror.twin);
    read_in_chunks(queue, allocation, mirror, [&](std::size_t offset, std::size_t size, const std::byte* fresh) {
        for (std::size_t start = 0; start < size; start += line) {
            const std::size_t end = std::min(start + line, size);
            if (std::memcmp(fresh + start, &twin[offset + start], end - start) == 0) continue;
            for (std::size_t i = start; i < end; ++i) {
                // A store to a scratch byte, in place of a branch that random data would mispredict.
                std::byte& known = twin[offset + i];
                *(fresh[i] != known ? &host[offset + i] : &known) = fresh[i];
                known = fresh[i];
            }
        }
    });
    mirror.twin = std::move(twin);
}

}  // namespace

Operation::Operation(Queue& queue, Kind kind) : queue_(queue), kind_(kind) {
    if (kind == Kind::kernel || kind == Kind::native) queue.seal_prompt_work();
}

void Operation::fetch(Allocation& allocation, Replica& replica) {
    // Other streams follow this, so it must not stand behind a kernel.
    Queue& queue = queue_.device().prompt_queue(queue_);
    follow_conflicts(queue, replica, true, Kind::exclusive);
    const auto source = std::find_if(allocation.replicas.begin(), allocation.replicas.end(),
                                     [](const Replica& other) { return other.current; });
    if (source == allocation.replicas.end()) {
        // CUDA promises nothing, but its fresh memory is zero in practice, and programs have come to rely on that.
        record_use(replica, queue.clear(replica.buffer, buffer_size(allocation, queue.device())), true,
                   Kind::exclusive);
    } else {
        for (const Replica::Use& use : source->uses) Point{use.queue, use.write}.wait_locked();
        read_in_chunks(source->device->side_queue(), allocation, *source,
                       [&](std::size_t offset, std::size_t size, const std::byte* bytes) {
                           queue.write(replica.buffer, allocation.lead + offset, size, bytes);
                           // A blocking write may still be pending, also after a later piece has failed.
                           record_use(replica, queue.submit(), true, Kind::exclusive);
                       });
    }
    replica.current = true;
    queue.seal_prompt_work();
}

Replica& Operation::use(Allocation& allocation, Access access, bool replaces_all) {
    if (!allocation.cluster) return use_alone(allocation, access, replaces_all);
    const auto covers = [&](const Used& used) {
        return used.allocation == &allocation && (used.written || !writes(access));
    };
    if (const auto used = std::ranges::find_if(used_, covers); used != used_.end()) return *used->replica;
    // A pointer that is taken for one member's may lead into any.
    for (Allocation* member : allocation.cluster->members()) {
        if (member != &allocation && !queue_.device().shares_host_memory()) use_alone(*member, access, false);
    }
    return use_alone(allocation, access, replaces_all);
}

Replica& Operation::use_alone(Allocation& allocation, Access access, bool replaces_all) {
    allocation.announce(access, replaces_all);
    Replica& replica = replica_on(allocation, queue_.device());
    if (replica.mirror) {
        // Earlier work of the stream may still be writing the host's memory.
        queue_.end().wait_locked();
        refresh_mirror(queue_, allocation, replica);
    } else if (!allocation.host_visible() && !replica.current && !replaces_all) {
        fetch(allocation, replica);
    }
    follow_conflicts(queue_, replica, writes(access),
                     replica.mirror || allocation.is_exclusive ? Kind::exclusive : kind_);
    used_.push_back({&allocation, &replica, writes(access)});
    return replica;
}

void Operation::hold(cl_mem buffer) {
    if (buffer == nullptr || !queue_.device().traits.launch_forgets_buffers) return;
    check(clRetainMemObject(buffer), "clRetainMemObject");
    held_.emplace_back(buffer);
}

Point Operation::commit() {
    const Point point = queue_.submit();
    if (!held_.empty()) queue_.keep(std::make_shared<decltype(held_)>(std::move(held_)));
    if (kind_ == Kind::kernel || kind_ == Kind::native) queue_.note_open_ended();
    for (const Used& used : used_) {
        record_use(*used.replica, point, used.written, kind_);
        if (!used.written) continue;
        for (Replica& replica : used.allocation->replicas) replica.current = &replica == used.replica;
    }
    std::vector<const Replica*> merged;
    for (const Used& used : used_) {
        if (!used.replica->mirror) continue;
        point.wait_locked();
        if (!used.written || std::find(merged.begin(), merged.end(), used.replica) != merged.end()) continue;
        merge_mirror(queue_, *used.allocation, *used.replica);
        merged.push_back(used.replica);
    }
    return point;
}

std::byte* bytes_beside_kernels(Queue& queue, Allocation& allocation, Access access) {
    Device& device = queue.device();
    const auto is_prompt = [](const std::unique_ptr<Queue>& other) { return other->is_prompt(); };
    if (!queue.end().known_reached() || std::ranges::all_of(device.queues(), is_prompt)) return nullptr;
    if (allocation.is_exclusive || allocation.home() != &device || !device.runs_in_this_process()) return nullptr;
    allocation.announce(access, false);
    const Replica& replica = allocation.replicas.front();
    void* pages = nullptr;
    check(clGetMemObjectInfo(replica.buffer, CL_MEM_HOST_PTR, sizeof pages, &pages, nullptr), "clGetMemObjectInfo");
    if (pages == nullptr || !replica.current) return nullptr;
    for (const Replica::Use& use : replica.uses) Point{use.queue, use.prompt_write}.wait_locked();
    if (writes(access)) {
        for (Replica& other : allocation.replicas) other.current = &other == &replica;
    }
    return static_cast<std::byte*>(pages) + allocation.lead;
}

void write_allocation(Queue& queue, Allocation& allocation, const Bytes& bytes) {
    if (bytes.empty()) return;
    Operation operation(queue, Kind::exclusive);
    queue.write(operation.use(allocation, Access::write, true).buffer, allocation.lead, bytes.size(), bytes.data());
    operation.commit().wait_locked();
}

void read_allocation(Queue& queue, Allocation& allocation, Bytes& bytes) {
    bytes.resize(allocation.size);
    if (bytes.empty()) return;
    Operation operation(queue, Kind::exclusive);
    queue.read(operation.use(allocation, Access::read).buffer, allocation.lead, bytes.size(), bytes.data());
    operation.commit().wait_locked();
}

}  // namespace cu2cl::runtime
