// CUDA and OpenCL in one program: launches that leave CUDA for an OpenCL device, and buffers that both APIs can use.
// Link cu2cl::interop. docs/interop.md is the guide. Everything is thread-safe, except that a SharedBuffer is used by
// one thread at a time.
#pragma once

#include <cuda_runtime.h>

#include <cu2cl/native.h>
#include <cu2cl/launch_forms.hpp>
#include <cu2cl/module.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace cu2cl::interop {

/// What this header's functions throw. A launch throws nothing: as in CUDA, its error shows in cudaGetLastError().
class Error : public std::runtime_error {
public:
    Error(cudaError_t code, const std::string& message) : std::runtime_error(message), code_(code) {}
    cudaError_t code() const { return code_; }

private:
    cudaError_t code_;
};

/// Opens a device by a name of CU2CL_DEVICE's; without one, the program's own. The handles last until the program ends.
cu2clNativeQueue open_queue(const std::string& device = "");

/// What the caller will do with a view.
enum class Access : std::uint8_t {
    read,
    /// What is not written keeps its value.
    read_write,
    /// Writes every byte before reading any, so nothing is copied in.
    overwrite,
};

/// How OpenCL reaches the bytes of a SharedBuffer.
enum class Sharing : std::uint8_t {
    /// `external` where that works, otherwise `staged`.
    automatic,
    /// Through one pinned block, which is both the host's view and the storage of the cl_mem.
    staged,
    /// CUDA and OpenCL are the same GPU, and use the same memory on it.
    external,
};

/// Zero-filled memory with three views. Asking for one waits for the work on the previous one, and copies only if the
/// new one is stale. A view may be used until the next is asked for.
class SharedBuffer {
public:
    /// For the program's own OpenCL device.
    explicit SharedBuffer(std::size_t bytes, Sharing sharing = Sharing::automatic);
    /// For the caller's own in-order queue, which it retains.
    SharedBuffer(std::size_t bytes, cl_command_queue queue, Sharing sharing = Sharing::automatic);
    /// Waits for the work on the last view.
    ~SharedBuffer();
    SharedBuffer(SharedBuffer&& other) noexcept;
    SharedBuffer& operator=(SharedBuffer&& other) noexcept;

    template <class T = void>
    T* host(Access access = Access::read_write) {
        return static_cast<T*>(host_view(access));
    }
    /// For work in `stream`, which must last until the next view.
    template <class T = void>
    T* cuda(Access access = Access::read_write, cudaStream_t stream = nullptr);
    /// For work in queue().
    cl_mem opencl(Access access = Access::read_write);

    std::size_t size() const;
    cl_command_queue queue() const;
    /// Never `automatic`.
    Sharing sharing() const;

    class State;

private:
    void* host_view(Access access);
    void* cuda_view(Access access, cudaStream_t stream);
    State& state() const;

    std::unique_ptr<State> state_;
};

/// While one lives, this thread's routed launches leave their data on the OpenCL device; the outermost one writes it
/// back as it ends. Until then CUDA calls and kernels that were not ported must keep off those allocations.
class ResidentScope {
public:
    ResidentScope();
    ~ResidentScope();
    ResidentScope(const ResidentScope&) = delete;
    ResidentScope& operator=(const ResidentScope&) = delete;
};

struct Counters {
    /// Staging blocks and CUDA allocations made so far. It stands still in a steady frame loop.
    std::size_t allocations = 0;
    /// Of staging blocks, in use or idle.
    std::size_t bytes_held = 0;
    std::size_t bytes_in_use = 0;
    /// On the GPU: the CUDA views of shared buffers, and what routed launches need to find the bytes that they changed.
    std::size_t cuda_bytes_held = 0;
    std::size_t bytes_copied_from_cuda = 0;
    std::size_t bytes_copied_to_cuda = 0;
    std::size_t routed_launches = 0;
    std::size_t shared_buffers = 0;
    /// OpenCL objects, the runtime's included.
    std::size_t live_handles = 0;
};

Counters counters();

/// Limits Counters::bytes_held, and returns the previous limit. At first that is CU2CL_STAGING_BUDGET, or 4 GiB.
std::size_t set_staging_budget(std::size_t bytes);
void release_idle_staging();

namespace detail {

/// Only the program's own copy of CUDA's runtime knows its kernels and variables, so the library calls back into it.
struct CudaRuntime {
    cudaError_t (*launch)(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                          cudaStream_t stream);
    cudaError_t (*symbol_address)(void** address, const void* symbol);
    int (*dynamic_shared_limit)(const void* kernel);
    cudaError_t (*allocate)(void** pointer, std::size_t bytes);
    cudaError_t (*peek_at_error)();
};

void enqueue(const CudaRuntime& cuda, const void* kernel, dim3 grid, dim3 block, void** arguments,
             std::size_t shared_bytes, cudaStream_t stream) noexcept;

inline cudaStream_t explicit_stream(cudaStream_t stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return stream != nullptr ? stream : cudaStreamPerThread;
#else
    return stream;
#endif
}

struct HybridLauncher {
    using Dimensions = dim3;
    using Stream = cudaStream_t;

    static void enqueue(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                        Stream stream) {
        const auto dynamic_shared_limit = [](const void* function) {
            cudaFuncAttributes attributes{};
            cudaFuncGetAttributes(&attributes, function);
            return attributes.maxDynamicSharedSizeBytes;
        };
        static const CudaRuntime cuda{cudaLaunchKernel, cudaGetSymbolAddress, dynamic_shared_limit, cudaMalloc,
                                      cudaPeekAtLastError};
        detail::enqueue(cuda, kernel, grid, block, arguments, shared_bytes, explicit_stream(stream));
    }
};

}  // namespace detail

template <class T>
T* SharedBuffer::cuda(Access access, cudaStream_t stream) {
    return static_cast<T*>(cuda_view(access, detail::explicit_stream(stream)));
}

/// What `kernel<<<grid, block, shared_bytes, stream>>>(arguments...)` becomes in a hybrid program:
/// `launch(kernel, grid, block, shared_bytes, stream)(arguments...)`. It runs where CU2CL_ROUTE says; a kernel that
/// was not ported runs on CUDA. `Signatures` is needed only for an overloaded kernel or deduced template arguments.
template <class... Signatures, class Kernel>
cu2cl::detail::Launch<detail::HybridLauncher, Kernel, Signatures...> launch(Kernel kernel, dim3 grid, dim3 block,
                                                                            std::size_t shared_bytes = 0,
                                                                            cudaStream_t stream = nullptr) {
    return {kernel, {grid, block, shared_bytes, stream}};
}

}  // namespace cu2cl::interop
