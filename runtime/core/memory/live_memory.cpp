#include "core/memory/live_memory.hpp"

#include <cstring>

#include "base/system/pages.hpp"
#include "core/drivers/dispatch.hpp"

namespace cu2cl::runtime {
namespace {

using HostBuffers = DriverTraits::HostBuffers;

/// By cl_nv_create_buffer.
Handle<cl_mem> create_nvidia_host_buffer(const Device& device, std::size_t size) {
    using Create = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    constexpr cl_bitfield location_host = 1;
    cl_platform_id platform = device.found.platform;
    const auto create = reinterpret_cast<Create>(
        dispatch_of(platform).clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV"));
    cl_int status = CL_INVALID_OPERATION;
    Handle<cl_mem> buffer;
    if (create != nullptr)
        buffer = Handle(create(device.context(), CL_MEM_READ_WRITE, location_host, size, nullptr, &status));
    check(status, "clCreateBufferNV");
    return buffer;
}

/// It stays mapped, while kernels use it too.
class HostBuffer {
public:
    HostBuffer(Device& device, std::size_t size)
        : queue_(device.side_queue().native()),
          buffer_(device.traits.host_buffers == HostBuffers::by_nvidia_extension
                      ? create_nvidia_host_buffer(device, size)
                      : create_buffer(device.context(), CL_MEM_ALLOC_HOST_PTR, size)) {
        cl_int status = CL_SUCCESS;
        host_ = clEnqueueMapBuffer(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, nullptr,
                                   nullptr, &status);
        check(status, "clEnqueueMapBuffer");
        std::memset(host_, 0, size);
    }
    ~HostBuffer() {
        if (drivers_abandoned()) return;
        clEnqueueUnmapMemObject(queue_, buffer_.get(), host_, 0, nullptr, nullptr);
        clFinish(queue_);
    }
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;

    cl_mem buffer() const { return buffer_.get(); }
    Address address() const { return address_of(host_); }

private:
    cl_command_queue queue_;
    Handle<cl_mem> buffer_;
    void* host_ = nullptr;
};

struct Storage {
    Storage(Device& device, std::size_t size) : driver(device, size) {}

    HostBuffer driver;
    std::shared_ptr<void> pages;
};

}  // namespace

std::shared_ptr<Allocation> live_allocation(Device& device, Zone::Place place, std::size_t size, MemoryKind kind) {
    const std::size_t padded = round_up(size, allocation_alignment);
    if (device.traits.host_buffers == HostBuffers::none || device.shares_host_memory()) return nullptr;
    std::shared_ptr<Storage> storage;
    try {
        storage = std::make_shared<Storage>(device, padded);
    } catch (const PortError&) {
        return nullptr;
    }
    // The driver's own address has neighbours too close for a pointer that lies outside its allocation.
    const std::size_t offset = storage->driver.address() % system::page_size();
    storage->pages = system::pages_at(place.address, offset + padded);
    if (offset % buffer_alignment != 0 || !storage->pages ||
        !system::show_pages_at(storage->pages.get(), pointer_to(storage->driver.address() - offset), offset + padded)) {
        return nullptr;
    }
    auto allocation = std::make_shared<Allocation>(place.address + offset, size, kind);
    allocation->reach = place.reach - offset;
    allocation->borrow(device, storage->driver.buffer());
    allocation->storage = std::move(storage);
    return allocation;
}

}  // namespace cu2cl::runtime
