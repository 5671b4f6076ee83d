// A double of the calls of CUDA's driver and runtime that the interop library and its tests make, on host memory.
// It keeps the traits that staging code can get wrong: the host cannot follow a device pointer, allocations are
// packed, and work in a stream is not done until something waits for it.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "cuda_side.hpp"

namespace {

/// Makes an address one that the processor refuses.
constexpr CUdeviceptr device_bit = CUdeviceptr{1} << 47U;
constexpr std::size_t arena_size = std::size_t{2} << 30U;
constexpr std::size_t granularity = 512;

struct Stream {
    bool blocking = true;
    std::vector<std::function<void()>> pending{};
};

struct Cuda {
    std::recursive_mutex mutex;
    /// A shared mapping, so that the "GPU's" memory does not count as the process's anonymous memory.
    char* arena = static_cast<char*>(
        mmap(nullptr, arena_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    std::size_t arena_used = 0;
    std::map<CUdeviceptr, std::size_t> allocations;
    std::map<const void*, CUdeviceptr> symbols;
    std::map<CUstream, Stream> streams{{nullptr, {}}};
    std::uintptr_t stream_count = 0;
    unsigned long long context_id = 1;
    CUresult sticky = CUDA_SUCCESS;
};

thread_local cudaError_t last_error = cudaSuccess;
const std::array<int, 4> taps{1, 2, 3, 4};
const int calls = 0;

Cuda& cuda() {
    static auto& state = *new Cuda;
    return state;
}

struct Lock {
    std::scoped_lock<std::recursive_mutex> held{cuda().mutex};
};

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
char* bytes_at(CUdeviceptr address) { return reinterpret_cast<char*>(address & ~device_bit); }

template <class T>
T argument(void** arguments, int index) {
    return *static_cast<T*>(arguments[index]);
}

cudaError_t runtime_result(int status) {
    if (status != 0) last_error = static_cast<cudaError_t>(status);
    return static_cast<cudaError_t>(status);
}

const std::pair<const CUdeviceptr, std::size_t>* find(CUdeviceptr address) {
    const auto after = cuda().allocations.upper_bound(address);
    if (after == cuda().allocations.begin()) return nullptr;
    const auto& allocation = *std::prev(after);
    return address - allocation.first < allocation.second ? &allocation : nullptr;
}

bool is_valid(CUdeviceptr address, std::size_t size) {
    const auto* allocation = find(address);
    return allocation != nullptr ? address + size <= allocation->first + allocation->second
                                 : (address & device_bit) == 0;
}

CUresult allocate(CUdeviceptr* address, std::size_t size, CUdeviceptr tag) {
    const Lock lock;
    if (size > arena_size - cuda().arena_used) return CUDA_ERROR_OUT_OF_MEMORY;
    *address = address_of(cuda().arena + cuda().arena_used) | tag;
    cuda().arena_used += (size + granularity - 1) / granularity * granularity;
    cuda().allocations[*address] = size;
    return CUDA_SUCCESS;
}

void drain(Stream& stream) {
    for (const auto& work : std::exchange(stream.pending, {})) work();
}

/// Does the work that the legacy default stream orders before the next in `handle`.
Stream& enter(CUstream handle) {
    Stream& stream = cuda().streams.at(handle);
    for (auto& [other_handle, other] : cuda().streams) {
        if (&other != &stream && stream.blocking && other.blocking && (handle == nullptr || other_handle == nullptr)) {
            drain(other);
        }
    }
    return stream;
}

CUresult enqueue(CUstream stream, std::function<void()> work) {
    const Lock lock;
    if (cuda().sticky == CUDA_SUCCESS) enter(stream).pending.push_back(std::move(work));
    return cuda().sticky;
}

template <class Word>
std::function<void()> exchange(void** arguments) {
    const auto words = [&](int i) { return reinterpret_cast<Word*>(bytes_at(argument<CUdeviceptr>(arguments, i))); };
    return [to = words(0), fresh = words(1), old = words(2), count = argument<std::size_t>(arguments, 3),
            outcomes = reinterpret_cast<unsigned*>(words(4)), store = argument<unsigned>(arguments, 5)] {
        for (std::size_t i = 0; i < count && outcomes[0] == 0; ++i) {
            if (fresh[i] == old[i]) continue;
            if (to[i] != old[i]) {
                outcomes[store] = 1;
            } else if (store != 0) {
                to[i] = fresh[i];
                outcomes[2] = 1;
            }
        }
    };
}

/// What the PTX kernels of the interop library do.
std::function<void()> kernel_named(const std::string& name, void** arguments) {
    if (name == "do_nothing") return [] {};
    if (name == "write_changed") {
        return
            [to = bytes_at(argument<CUdeviceptr>(arguments, 0)), fresh = bytes_at(argument<CUdeviceptr>(arguments, 1)),
             old = bytes_at(argument<CUdeviceptr>(arguments, 2)), size = argument<unsigned>(arguments, 3)] {
                for (unsigned i = 0; i < size; ++i) {
                    if (fresh[i] != old[i]) to[i] = fresh[i];
                }
            };
    }
    if (name == "exchange_32") return exchange<std::uint32_t>(arguments);
    if (name == "exchange_64") return exchange<std::uint64_t>(arguments);
    if (name == "print_pieces") {
        return [pieces = bytes_at(argument<CUdeviceptr>(arguments, 0)), stride = argument<std::size_t>(arguments, 1),
                count = argument<std::size_t>(arguments, 2)] {
            for (std::size_t i = 0; i < count; ++i) std::fputs(pieces + i * stride, stdout);
        };
    }
    return [assertion = name == "fail_assert"] {
        cuda().sticky = assertion ? CUDA_ERROR_ASSERT : CUDA_ERROR_LAUNCH_FAILED;
    };
}

template <class T>
CUresult answer(T* result, T value) {
    *result = value;
    return CUDA_SUCCESS;
}

}  // namespace

void append_on_cuda(int* /*data*/, int /*digit*/) {}
void count_at(int* /*data*/, int /*at*/) {}
void echo_flag(int* /*words*/) {}
const void* taps_symbol() { return &taps; }
const void* calls_symbol() { return &calls; }
bool has_real_gpu() { return false; }

// The driver API

CUresult cuInit(unsigned /*flags*/) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return visible != nullptr && std::string(visible) == "-1" ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult /*error*/, const char** text) { return answer(text, "an error of the double"); }
CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
    std::snprintf(name, static_cast<std::size_t>(size), "host memory");
    return CUDA_SUCCESS;
}
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice /*device*/) { return answer(uuid, {}); }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, reinterpret_cast<CUcontext>(&cuda())); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxGetLimit(std::size_t* value, CUlimit /*limit*/) { return answer(value, std::size_t{1024}); }
CUresult cuCtxGetId(CUcontext /*context*/, unsigned long long* id) { return answer(id, cuda().context_id); }

CUresult cuCtxSynchronize() {
    const Lock lock;
    for (auto& [handle, stream] : cuda().streams) drain(stream);
    return cuda().sticky;
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    const Lock lock;
    *stream = reinterpret_cast<CUstream>(cuda().stream_count += 16);
    cuda().streams[*stream].blocking = flags != CU_STREAM_NON_BLOCKING;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream /*stream*/, CUstreamCaptureStatus* status) {
    return answer(status, CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamSynchronize(CUstream stream) {
    const Lock lock;
    drain(cuda().streams.at(stream));
    return cuda().sticky;
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t size) { return allocate(address, size, device_bit); }
CUresult cuMemAllocAsync(CUdeviceptr* address, std::size_t size, CUstream /*stream*/) {
    return cuMemAlloc(address, size);
}

CUresult cuMemFree(CUdeviceptr address) {
    const Lock lock;
    cuCtxSynchronize();
    return cuda().allocations.erase(address) != 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return enqueue(stream, [address] { cuda().allocations.erase(address); });
}

CUresult cuMemHostRegister(void* memory, std::size_t size, unsigned /*flags*/) {
    const Lock lock;
    return cuda().allocations.emplace(address_of(memory), size).second ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostUnregister(void* memory) { return cuMemFree(address_of(memory)); }

CUresult cuMemGetAddressRange(CUdeviceptr* start, std::size_t* size, CUdeviceptr address) {
    const Lock lock;
    const auto* allocation = find(address);
    if (allocation == nullptr) return CUDA_ERROR_NOT_FOUND;
    *start = allocation->first;
    return answer(size, allocation->second);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream) {
    const Lock lock;
    if (!is_valid(to, size) || !is_valid(from, size)) return CUDA_ERROR_INVALID_VALUE;
    if (find(from) == nullptr && find(to) != nullptr) {
        return enqueue(stream,
                       [to, bytes = std::string(bytes_at(from), size)] { bytes.copy(bytes_at(to), bytes.size()); });
    }
    const CUresult status = enqueue(stream, [=] { std::memcpy(bytes_at(to), bytes_at(from), size); });
    return find(to) == nullptr ? cuStreamSynchronize(stream) : status;
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, std::size_t size, CUstream stream) {
    return enqueue(stream, [=] { std::memset(bytes_at(to), value, size); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned, CUjit_option*, void**) {
    return answer(module, static_cast<CUmodule>(const_cast<void*>(image)));
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    if (std::strstr(reinterpret_cast<const char*>(module), name) == nullptr) return CUDA_ERROR_NOT_FOUND;
    return answer(function, reinterpret_cast<CUfunction>(const_cast<char*>(name)));
}

CUresult cuLaunchKernel(CUfunction function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                        CUstream stream, void** arguments, void**) {
    return enqueue(stream, kernel_named(reinterpret_cast<const char*>(function), arguments));
}

// The double always has a context, and has no virtual memory management.
#define CU2CL_UNSUPPORTED(name, ...) \
    CUresult name(__VA_ARGS__) { return CUDA_ERROR_NOT_SUPPORTED; }
CU2CL_UNSUPPORTED(cuDevicePrimaryCtxRetain, CUcontext*, CUdevice)
CU2CL_UNSUPPORTED(cuCtxSetCurrent, CUcontext)
CU2CL_UNSUPPORTED(cuFuncSetAttribute, CUfunction, CUfunction_attribute, int)
CU2CL_UNSUPPORTED(cuMemGetAllocationGranularity, size_t*, const CUmemAllocationProp*, CUmemAllocationGranularity_flags)
CU2CL_UNSUPPORTED(cuMemCreate, CUmemGenericAllocationHandle*, size_t, const CUmemAllocationProp*, unsigned long long)
CU2CL_UNSUPPORTED(cuMemRelease, CUmemGenericAllocationHandle)
CU2CL_UNSUPPORTED(cuMemExportToShareableHandle, void*, CUmemGenericAllocationHandle, CUmemAllocationHandleType,
                  unsigned long long)
CU2CL_UNSUPPORTED(cuMemAddressReserve, CUdeviceptr*, size_t, size_t, CUdeviceptr, unsigned long long)
CU2CL_UNSUPPORTED(cuMemAddressFree, CUdeviceptr, size_t)
CU2CL_UNSUPPORTED(cuMemMap, CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long)
CU2CL_UNSUPPORTED(cuMemUnmap, CUdeviceptr, size_t)
CU2CL_UNSUPPORTED(cuMemSetAccess, CUdeviceptr, size_t, const CUmemAccessDesc*, size_t)
#undef CU2CL_UNSUPPORTED

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
    if (attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) return CUDA_ERROR_NOT_SUPPORTED;
    return answer(static_cast<CUmemorytype*>(value),
                  (address & device_bit) != 0 ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
}

// The runtime API

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaGetDeviceCount(int* count) { return runtime_result(answer(count, 1)); }
cudaError_t cudaDeviceSynchronize() { return runtime_result(cuCtxSynchronize()); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return runtime_result(cuStreamSynchronize(stream)); }
cudaError_t cudaFree(void* pointer) { return runtime_result(cuMemFree(address_of(pointer))); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return runtime_result(cuStreamCreate(stream, flags));
}

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
    return runtime_result(cuMemAlloc(reinterpret_cast<CUdeviceptr*>(pointer), size));
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t size, cudaStream_t /*stream*/) {
    return cudaMalloc(pointer, size);
}

cudaError_t cudaDeviceReset() {
    const Lock lock;
    cuda().allocations.clear();
    cuda().symbols.clear();
    cuda().streams = {{nullptr, {}}};
    ++cuda().context_id;
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t size, unsigned /*flags*/) {
    return runtime_result(allocate(reinterpret_cast<CUdeviceptr*>(pointer), size, 0));
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t size, unsigned flags) {
    return cudaHostAlloc(pointer, size, flags);
}

cudaError_t cudaHostRegister(void* memory, std::size_t size, unsigned flags) {
    return runtime_result(cuMemHostRegister(memory, size, flags));
}

cudaError_t cudaHostUnregister(void* memory) { return runtime_result(cuMemHostUnregister(memory)); }

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind /*kind*/) {
    const CUresult status = cuMemcpyAsync(address_of(to), address_of(from), size, nullptr);
    return runtime_result(status != CUDA_SUCCESS ? status : cuStreamSynchronize(nullptr));
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t size, cudaStream_t stream) {
    return runtime_result(cuMemsetD8Async(address_of(to), static_cast<unsigned char>(value), size, stream));
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    const Lock lock;
    if (symbol != &taps && symbol != &calls) return runtime_result(cudaErrorInvalidSymbol);
    if (cuda().symbols.empty()) {
        // In one allocation, and not aligned as one.
        CUdeviceptr segment = 0;
        cuMemAlloc(&segment, 64);
        cuda().symbols = {{&taps, segment + 8}, {&calls, segment + 8 + sizeof taps}};
        std::memcpy(bytes_at(segment + 8), taps.data(), sizeof taps);
    }
    *address = reinterpret_cast<void*>(cuda().symbols.at(symbol));
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
    attributes->maxDynamicSharedSizeBytes = 48 << 10;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
    if (kernel == reinterpret_cast<const void*>(count_at)) {
        int* word = reinterpret_cast<int*>(bytes_at(argument<CUdeviceptr>(arguments, 0))) + argument<int>(arguments, 1);
        return runtime_result(enqueue(stream, [=] { *word += static_cast<int>(grid.x * block.x); }));
    }
    if (kernel == reinterpret_cast<const void*>(echo_flag)) {
        int* words = reinterpret_cast<int*>(bytes_at(argument<CUdeviceptr>(arguments, 0)));
        return runtime_result(enqueue(stream, [=] { words[1] = words[0]; }));
    }
    if (kernel != reinterpret_cast<const void*>(append_on_cuda)) return runtime_result(cudaErrorInvalidDeviceFunction);
    if (grid.x == 0 || block.x > 1024 || shared_bytes > (48U << 10U)) return runtime_result(cudaErrorInvalidValue);
    auto* data = reinterpret_cast<unsigned*>(bytes_at(argument<CUdeviceptr>(arguments, 0)));
    const auto digit = argument<unsigned>(arguments, 1);
    return runtime_result(enqueue(stream, [=] {
        for (unsigned i = 0; i < grid.x * block.x; ++i) data[i] = data[i] * 10 + digit;
    }));
}
