#include "heap.hpp"

#include <cstdlib>
#include <new>

namespace cu2cl::runtime {
namespace {

#if defined(__x86_64__)
// Within 48 bits, for programs that keep a tag in the rest.
constexpr Address first_device_address = Address{1} << 47U;
#else
constexpr Address first_device_address = Address{1} << 53U;
#endif
constexpr Address device_address_end = 2 * first_device_address;
constexpr std::size_t page_size = 4096;
constexpr std::size_t most_lingering_bytes = std::size_t{256} << 20U;

/// NVIDIA copies asynchronously, and at full speed, only to and from memory that it has pinned itself.
class DriverPinnedMemory {
public:
    DriverPinnedMemory(Device& device, std::size_t size)
        : queue_(device.side_queue().native()), buffer_(create_buffer(device.context(), CL_MEM_ALLOC_HOST_PTR, size)) {
        cl_int status = CL_SUCCESS;
        host_ = clEnqueueMapBuffer(queue_, buffer_.get(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, size, 0, nullptr,
                                   nullptr, &status);
        check(status, "pinning host memory");
    }
    ~DriverPinnedMemory() {
        if (!drivers_abandoned()) clEnqueueUnmapMemObject(queue_, buffer_.get(), host_, 0, nullptr, nullptr);
    }
    DriverPinnedMemory(const DriverPinnedMemory&) = delete;
    DriverPinnedMemory& operator=(const DriverPinnedMemory&) = delete;

    void* get() const { return host_; }

private:
    cl_command_queue queue_;
    Handle<cl_mem> buffer_;
    void* host_ = nullptr;
};

std::shared_ptr<void> host_storage(Device& device, std::size_t size, MemoryKind kind) {
    if (kind == MemoryKind::pinned && device.nvidia) {
        try {
            const auto pinned = std::make_shared<DriverPinnedMemory>(device, size);
            return {pinned, pinned->get()};
        } catch (const PortError& error) {
            throw AllocationError(error.what());
        }
    }
    void* memory = std::calloc(size, 1);
    if (memory == nullptr) throw std::bad_alloc();
    return {memory, std::free};
}

}  // namespace

bool is_device_address(Address address) { return address >= first_device_address && address < device_address_end; }

/// Goes round the range, so that a stale pointer stays invalid for long, and leaves each allocation's reach empty.
Address Heap::find_addresses(std::size_t size) {
    const std::size_t reach = round_up(device_reach(size), page_size) + page_size;
    const std::size_t span = reach + round_up(size, page_size) + reach;
    int laps = 0;
    while (laps < 3) {
        if (!is_device_address(next_address_) || !is_device_address(next_address_ + span)) {
            next_address_ = first_device_address;
            ++laps;
        }
        const Allocation* next = space.next_from(next_address_);
        if (next == nullptr || next->address - next->reach >= next_address_ + span) {
            return std::exchange(next_address_, next_address_ + span) + reach;
        }
        next_address_ = round_up(next->end() + next->reach, page_size) + page_size;
    }
    throw AllocationError("there are too many allocations for the range of device addresses");
}

Allocation& Heap::allocate_device(const Device& device, std::size_t size) {
    const DeviceLimits& limits = device.limits;
    if (size > limits.buffer_bytes || device_bytes_ + size > limits.global_bytes) {
        throw AllocationError("cannot allocate " + std::to_string(size) + " bytes on " + device.label() + ": " +
                              std::to_string(device_bytes_) + " of its " + std::to_string(limits.global_bytes) +
                              " are in use, and one allocation may have " + std::to_string(limits.buffer_bytes));
    }
    Allocation& allocation = space.add(std::make_shared<Allocation>(find_addresses(size), size, MemoryKind::device));
    device_bytes_ += size;
    return allocation;
}

Allocation& Heap::allocate_host(Device& device, std::size_t size, MemoryKind kind) {
    if (size >= first_device_address) throw std::bad_alloc();
    const std::size_t alignment = size >= page_size ? page_size : allocation_alignment;
    // Both sides are padded by the allocation's reach, so that no other host pointer is taken for one into it.
    std::shared_ptr<void> storage = host_storage(device, alignment + size + 2 * allocation_alignment + 1, kind);
    const Address address = round_up(address_of(storage.get()) + allocation_alignment, alignment);
    Allocation& allocation = space.add(std::make_shared<Allocation>(address, size, kind));
    allocation.storage = std::move(storage);
    return allocation;
}

Allocation& Heap::register_host(void* pointer, std::size_t size) {
    if (size > first_device_address) throw Error(cu2clErrorInvalidValue, "the range is larger than any memory");
    const Allocation* next = space.next_from(address_of(pointer));
    if (next != nullptr && next->address < address_of(pointer) + size) {
        const bool registered = next->kind == MemoryKind::registered;
        throw Error(registered ? cu2clErrorHostMemoryAlreadyRegistered : cu2clErrorInvalidValue,
                    "the range overlaps memory that is already allocated or registered");
    }
    return space.add(std::make_shared<Allocation>(address_of(pointer), size, MemoryKind::registered));
}

void Heap::free(Allocation& allocation) {
    const std::shared_ptr<Allocation> freed = space.remove(allocation.address);
    if (!freed->host_visible()) device_bytes_ -= freed->size;
    for (const Replica& replica : freed->replicas) {
        for (const Replica::Use& use : replica.uses) {
            const Point last{use.queue, use.any};
            if (last.known_reached()) continue;
            // The driver would wait by itself, but it does not know of uses through the pointer table.
            use.queue->keep(freed);
            lingering_bytes_ += freed->size;
            if (lingering_bytes_ <= most_lingering_bytes) continue;
            lingering_bytes_ = 0;
            use.queue->end().wait_locked();
        }
    }
}

void Heap::clear(const std::function<bool(const Allocation&)>& stays) {
    std::vector<std::shared_ptr<Allocation>> kept;
    for (const auto& [address, allocation] : space.all()) {
        if (stays(*allocation)) kept.push_back(allocation);
    }
    space.clear();
    device_bytes_ = 0;
    for (const std::shared_ptr<Allocation>& allocation : kept) {
        if (!space.add(allocation).host_visible()) device_bytes_ += allocation->size;
    }
}

}  // namespace cu2cl::runtime
