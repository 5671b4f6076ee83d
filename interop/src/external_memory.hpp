// GPU memory that CUDA allocates and exports, and that OpenCL on the same GPU imports. Guarded by the runtime's lock.
#pragma once

#include <memory>

#include "staging.hpp"

namespace cu2cl::interop {

/// Whether `device` is CUDA's present GPU.
bool is_cudas_gpu(cl_device_id device);

class ExternalMemory {
public:
    /// Whether the device of `queue` is CUDA's present GPU, and can import its memory.
    static bool is_possible(const OpenClQueue& queue);
    /// Null if the queue's device is not CUDA's GPU, or one of the drivers cannot do it.
    static std::unique_ptr<ExternalMemory> create(const OpenClQueue& queue, std::size_t size);
    /// The one at `address`, if `context` has imported it.
    static ExternalMemory* find(CUdeviceptr address, cl_context context);

    ExternalMemory() = default;
    /// Neither API may have work pending on it.
    ~ExternalMemory();
    ExternalMemory(const ExternalMemory&) = delete;
    ExternalMemory& operator=(const ExternalMemory&) = delete;

    CUdeviceptr address() const { return range_.start; }
    /// Passes it to OpenCL. CUDA's work on it must be finished.
    cl_mem acquire(cl_command_queue queue);
    /// Waits for the queue, and passes it back to CUDA.
    void release(cl_command_queue queue);

private:
    using Transfer = cl_int (*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

    bool allocate(std::size_t size);
    bool import(const OpenClQueue& queue);

    // Each is set once its step has succeeded, and undone by the destructor.
    std::optional<CUmemGenericAllocationHandle> handle_;
    Range range_;
    bool mapped_ = false;
    runtime::Handle<cl_mem> buffer_;

    cl_context context_ = nullptr;
    Transfer enqueue_acquire_ = nullptr;
    Transfer enqueue_release_ = nullptr;
    bool acquired_ = false;
};

}  // namespace cu2cl::interop
