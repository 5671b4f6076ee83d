#pragma once

#include "util_debug.cuh"

namespace cub {

/// It keeps no cache.
struct CachingDeviceAllocator {
    CachingDeviceAllocator(bool /*skip_cleanup*/ = false) {}
    cudaError_t DeviceAllocate(void** memory, size_t bytes, cudaStream_t = nullptr) {
        return cudaMalloc(memory, bytes);
    }
    cudaError_t DeviceFree(void* memory) { return cudaFree(memory); }
};

}  // namespace cub
