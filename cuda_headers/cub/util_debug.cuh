#pragma once

#include <cstdlib>

#include "util_type.cuh"

namespace cub {

inline cudaError_t Debug(cudaError_t error, [[maybe_unused]] const char* file, [[maybe_unused]] int line) {
    const cudaError_t earlier = cudaGetLastError();
    if (error == cudaSuccess) error = earlier;
#ifdef CUB_STDERR
    if (error != cudaSuccess) std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(error));
#endif
    return error;
}

}  // namespace cub

#define CubDebug(call) cub::Debug(call, __FILE__, __LINE__)
#define CubDebugExit(call)               \
    if (CubDebug(call) != cudaSuccess) { \
        std::exit(1);                    \
    }
