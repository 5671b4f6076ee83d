// Staging blocks: pinned host memory that CUDA copies to and from, and that is also the storage of a cl_mem; or, where
// both APIs use one GPU, memory on that. They are pooled under a budget. Guarded by the runtime's lock.
#pragma once

#include <cu2cl/internal/opencl.hpp>

#include <cstdint>
#include <memory>
#include <optional>

#include "cuda_driver.hpp"
#include "guard_pages.hpp"

namespace cu2cl::interop {

/// A retained in-order queue, with its context and device.
class OpenClQueue {
public:
    explicit OpenClQueue(cl_command_queue queue);

    cl_command_queue get() const { return queue_.get(); }
    cl_context context() const { return context_; }
    cl_device_id device() const { return device_; }
    void finish() const { runtime::check(runtime::finish(get()), "waiting for the OpenCL queue"); }

private:
    runtime::Handle<cl_command_queue> queue_;
    cl_context context_ = nullptr;
    cl_device_id device_ = nullptr;
};

/// Whether kernels work in place in a USE_HOST_PTR buffer, so that its guard pages are theirs too.
bool kernels_use_host_memory(cl_device_id device, cl_context context, cl_command_queue queue);

class ExternalMemory;

/// The host or the device owns a block at any time, and OpenCL's map and unmap pass it between them. The way in which
/// it is mapped tells the driver which transfers it can leave out.
class Block {
public:
    Block(OpenClQueue queue, std::size_t capacity, bool driver_memory);
    Block(OpenClQueue queue, std::size_t capacity, std::unique_ptr<ExternalMemory> on_gpu);
    ~Block();
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// Gives the host the first `size` bytes, after the queue's work. `flags` is CL_MAP_READ, that with CL_MAP_WRITE,
    /// or CL_MAP_WRITE_INVALIDATE_REGION.
    std::byte* map(std::size_t size, cl_map_flags flags);
    /// The same for CUDA's copies and kernels. A block on the GPU has no other way.
    CUdeviceptr map_for_cuda(std::size_t size, cl_map_flags flags);
    /// Gives the block to the device.
    cl_mem unmap();
    /// Waits until the device is done with it. One that is mapped stays so: a command now, between two CUDA kernels,
    /// would switch a GPU's context twice more.
    void settle();
    /// Starts a new use, on a queue of the same context.
    void restart(OpenClQueue queue);

    /// Makes the guard pages follow the buffer's first `size` bytes: at once if `tight`, or else after their page.
    void guard(std::size_t size, bool tight);

    std::size_t capacity() const { return capacity_; }
    cl_context context() const { return queue_.context(); }
    bool is_on_gpu() const { return on_gpu_ != nullptr; }
    GuardedMemory* host_memory() { return memory_ ? &*memory_ : nullptr; }

    /// On the GPU: the bytes that a routed launch started from.
    std::optional<DeviceMemory> snapshot;
    /// On the GPU: what a kernel with atomics has made of them, unless the block is there itself.
    std::optional<DeviceMemory> results;

private:
    void pin(std::byte* memory);
    void unpin();

    std::size_t capacity_;
    OpenClQueue queue_;
    /// If this is set, the members below are unused.
    std::unique_ptr<ExternalMemory> on_gpu_;
    /// Empty if the memory is the driver's.
    std::optional<GuardedMemory> memory_;
    runtime::Handle<cl_mem> buffer_;
    std::byte* mapped_ = nullptr;
    /// 0 also while the mapping is left from an earlier use.
    cl_map_flags mapped_for_ = 0;
    /// What CUDA was last asked to pin, and whether it did.
    std::byte* pinned_ = nullptr;
    bool is_pinned_ = false;
};

/// The use of a block from the pool, for one queue.
class Lease {
public:
    enum class Users : std::uint8_t { host_too, devices_only };

    /// Throws BudgetError if freeing every idle block would not make room.
    Lease(cl_command_queue queue, std::size_t size, Users users = Users::host_too);
    /// Waits for the queue. No CUDA copy may be pending.
    ~Lease();
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    std::byte* map(cl_map_flags flags) { return block_->map(size_, flags); }
    CUdeviceptr map_for_cuda(cl_map_flags flags) { return block_->map_for_cuda(size_, flags); }
    bool is_on_gpu() const { return block_->is_on_gpu(); }
    cl_mem unmap() { return block_->unmap(); }
    CUdeviceptr snapshot() { return DeviceMemory::reserve(block_->snapshot, block_->capacity()); }
    CUdeviceptr results() { return DeviceMemory::reserve(block_->results, block_->capacity()); }
    GuardedMemory* host_memory() { return block_->host_memory(); }

private:
    std::size_t size_;
    std::unique_ptr<Block> block_;
};

class BudgetError : public runtime::PortError {
public:
    using PortError::PortError;
};

}  // namespace cu2cl::interop
