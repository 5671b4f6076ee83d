#include <cu2cl/interop.hpp>

#include <cstring>

#include "cuda_kernels.hpp"
#include "external_memory.hpp"
#include "staging.hpp"
#include "tally.hpp"

namespace cu2cl::interop {

/// The bytes are in two places at most: a staging block, and the GPU. The host sees the block and CUDA the GPU; OpenCL
/// sees the block, or with external memory the GPU. Each place is allocated when a view first needs it.
class SharedBuffer::State {
public:
    State(std::size_t bytes, cl_command_queue opencl_queue, Sharing sharing) : size(bytes), queue(opencl_queue) {
        if (size == 0) throw runtime::Error(cu2clErrorInvalidValue, "a SharedBuffer cannot be empty");
        current_context();
        if (sharing != Sharing::staged) external = ExternalMemory::create(queue, size);
        if (!external && sharing == Sharing::external) {
            throw runtime::Error(cu2clErrorNotSupported, runtime::device_text(queue.device(), CL_DEVICE_NAME) +
                                                             " cannot import the memory of " + current_device_name());
        }
        // Now, so that a spent budget shows where the buffer is made.
        if (!external) block_.emplace(queue.get(), size);
        report_at_exit();
        ++tally().shared_buffers;
    }

    ~State() {
        --tally().shared_buffers;
        // Its stream may be gone by now, and cudaFree() would wait for everything too.
        if (cuda_stream_) driver().cuCtxSynchronize();
        if (external && !runtime::drivers_abandoned()) final_call([&] { external->release(queue.get()); });
    }

    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// Waits for the work on the CUDA view, unless `next` is the same stream and so follows it anyway.
    void leave_cuda(std::optional<CUstream> next = std::nullopt) {
        current_context();
        if (!cuda_stream_ || cuda_stream_ == next) return;
        synchronize(*cuda_stream_);
        cuda_stream_.reset();
    }

    std::byte* host(Access access) {
        if (external) external->release(queue.get());
        if (!block_) block_.emplace(queue.get(), size);
        const cl_map_flags flags = access == Access::read ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE;
        const bool keep = block_current_ && access != Access::overwrite;
        std::byte* memory = block_->map(keep ? flags : CL_MAP_WRITE_INVALIDATE_REGION);
        if (!block_current_ && access != Access::overwrite) fill_block(memory);
        block_current_ = true;
        gpu_current_ = gpu_current_ && access == Access::read;
        return memory;
    }

    CUdeviceptr cuda(Access access, CUstream stream) {
        if (external) external->release(queue.get());
        const CUdeviceptr memory = gpu_address();
        cuda_stream_ = stream;
        if (!gpu_current_ && access != Access::overwrite) fill_gpu(memory, stream);
        gpu_current_ = true;
        block_current_ = block_current_ && access == Access::read;
        return memory;
    }

    cl_mem opencl(Access access) {
        if (external) {
            if (!gpu_current_) {
                cuda(access, own_stream());
                leave_cuda();
            }
            block_current_ = block_current_ && access == Access::read;
            return external->acquire(queue.get());
        }
        if (!block_current_ && access != Access::overwrite) host(Access::read);
        block_current_ = true;
        gpu_current_ = gpu_current_ && access == Access::read;
        return block_->unmap();
    }

    const std::size_t size;
    const OpenClQueue queue;
    std::unique_ptr<ExternalMemory> external;

private:
    CUdeviceptr gpu_address() {
        if (external) return external->address();
        if (!gpu_) gpu_.emplace(size);
        return gpu_->address();
    }

    void fill_block(std::byte* memory) {
        if (!gpu_current_) {
            std::memset(memory, 0, size);
            return;
        }
        copy_async(address_of(memory), gpu_address(), size, own_stream());
        synchronize(own_stream());
        tally().bytes_copied_from_cuda += size;
    }

    void fill_gpu(CUdeviceptr memory, CUstream stream) {
        if (!block_current_) return check(driver().cuMemsetD8Async(memory, 0, size, stream), "cuMemsetD8Async");
        copy_async(memory, address_of(block_->map(CL_MAP_READ)), size, stream);
        tally().bytes_copied_to_cuda += size;
    }

    std::optional<Lease> block_;
    std::optional<DeviceMemory> gpu_;
    /// Neither is current in a new buffer, which is all zeros.
    bool block_current_ = false;
    bool gpu_current_ = false;
    /// Set while CUDA may have work pending on it.
    std::optional<CUstream> cuda_stream_;
};

cu2clNativeQueue open_queue(const std::string& device) {
    return public_call([&] { return runtime::side_queue(runtime::open_device(device)); });
}

SharedBuffer::SharedBuffer(std::size_t bytes, Sharing sharing) : SharedBuffer(bytes, open_queue().queue, sharing) {}

SharedBuffer::SharedBuffer(std::size_t bytes, cl_command_queue queue, Sharing sharing) {
    const Lock lock;
    state_ = public_call([&] { return std::make_unique<State>(bytes, queue, sharing); });
}

SharedBuffer::~SharedBuffer() {
    const Lock lock;
    state_.reset();
}

SharedBuffer::SharedBuffer(SharedBuffer&& other) noexcept = default;

SharedBuffer& SharedBuffer::operator=(SharedBuffer&& other) noexcept {
    const Lock lock;
    state_ = std::move(other.state_);
    return *this;
}

SharedBuffer::State& SharedBuffer::state() const {
    if (!state_) throw Error(cudaErrorInvalidValue, "the SharedBuffer was moved from");
    return *state_;
}

void* SharedBuffer::host_view(Access access) {
    return public_call([&] {
        state().leave_cuda();
        const Lock lock;
        return state_->host(access);
    });
}

void* SharedBuffer::cuda_view(Access access, cudaStream_t stream) {
    return public_call([&] {
        state().leave_cuda(stream);
        const Lock lock;
        return reinterpret_cast<void*>(state_->cuda(access, stream));
    });
}

cl_mem SharedBuffer::opencl(Access access) {
    return public_call([&] {
        state().leave_cuda();
        const Lock lock;
        return state_->opencl(access);
    });
}

std::size_t SharedBuffer::size() const { return state_ ? state_->size : 0; }
cl_command_queue SharedBuffer::queue() const { return state().queue.get(); }
Sharing SharedBuffer::sharing() const { return state().external ? Sharing::external : Sharing::staged; }

}  // namespace cu2cl::interop
