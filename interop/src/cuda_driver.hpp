// CUDA's driver API, loaded when it is first needed, so that a program starts without it and can say what is missing.
#pragma once

#include <cuda.h>

#include <cu2cl/internal/error.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace cu2cl::interop {

// clang-format off
#define CU2CL_DRIVER_FUNCTIONS(X)                                                                                 \
    X(cuInit) X(cuGetErrorString) X(cuDeviceGetName) X(cuDeviceGetUuid) X(cuDevicePrimaryCtxRetain)               \
    X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxGetDevice) X(cuCtxGetId) X(cuCtxSynchronize)                     \
    X(cuStreamCreate) X(cuStreamIsCapturing) X(cuStreamSynchronize) X(cuCtxGetLimit)                              \
    X(cuMemAlloc) X(cuMemFree) X(cuMemAllocAsync) X(cuMemFreeAsync) X(cuMemHostRegister) X(cuMemHostUnregister)   \
    X(cuMemGetAddressRange) X(cuPointerGetAttribute) X(cuMemcpyAsync) X(cuMemsetD8Async)                          \
    X(cuModuleLoadDataEx) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuLaunchKernel)                          \
    X(cuMemGetAllocationGranularity) X(cuMemCreate) X(cuMemRelease) X(cuMemExportToShareableHandle)               \
    X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess)
// clang-format on

struct Driver {
#define CU2CL_MEMBER(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    CU2CL_DRIVER_FUNCTIONS(CU2CL_MEMBER)
#undef CU2CL_MEMBER
};

/// Throws SetupError on a machine without the driver or a GPU.
const Driver& driver();

/// Throws for a failure. CUDA's two APIs number their errors alike.
void check(CUresult status, const char* call);

/// Tells contexts apart, even across cudaDeviceReset().
using ContextId = unsigned long long;

/// The thread's context. A thread without one gets that of device 0, as it would from CUDA's runtime.
ContextId current_context();
CUdevice current_device();
std::string current_device_name();

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

/// Between any two kinds of memory. The call returns early only if the host's side is pinned.
void copy_async(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream);
void synchronize(CUstream stream);

struct Range {
    CUdeviceptr start = 0;
    std::size_t size = 0;

    CUdeviceptr end() const { return start + size; }
    bool contains(CUdeviceptr address) const { return address - start < size; }
    bool operator==(const Range&) const = default;
};

/// The device, managed or pinned allocation that holds the byte at `address`.
std::optional<Range> allocation_at(CUdeviceptr address);
/// The same, but for those that DeviceMemory::reserve() has made.
std::optional<Range> programs_allocation_at(CUdeviceptr address);
bool is_pinned(CUdeviceptr address);
bool is_managed(CUdeviceptr address);

/// Every allocation starts at a multiple of this.
inline constexpr std::size_t cuda_alignment = 256;

/// The first address after `address` at which an allocation may start.
constexpr CUdeviceptr next_boundary(CUdeviceptr address) { return (address / cuda_alignment + 1) * cuda_alignment; }

/// Memory on the GPU, counted.
class DeviceMemory {
public:
    explicit DeviceMemory(std::size_t size);
    ~DeviceMemory();
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;

    /// Makes `memory` hold at least `size` bytes in the current context. Its contents may be lost.
    static CUdeviceptr reserve(std::optional<DeviceMemory>& memory, std::size_t size);

    CUdeviceptr address() const { return address_; }

private:
    const Driver& api_ = driver();
    CUdeviceptr address_ = 0;
    std::size_t size_;
    CUcontext context_ = nullptr;
    ContextId context_id_;
};

}  // namespace cu2cl::interop
