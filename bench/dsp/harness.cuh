// Runs a case either as its CUDA kernel or as its plain loop in one thread, and checks it against that loop on the
// host.
#pragma once

#include "../kernels/harness.cuh"

constexpr int WIDTH = 320, HEIGHT = 240, SAMPLES = 50000;

inline bool runsPlainLoop = false;

template <class T>
T* onDevice(Array<T>& array) {
    return array.device;
}
template <class T>
T* onHost(Array<T>& array) {
    return array.host.data();
}
inline int onDevice(int value) { return value; }
inline int onHost(int value) { return value; }
inline float onDevice(float value) { return value; }
inline float onHost(float value) { return value; }

template <auto loop, class... Parameters>
__global__ void alone(Parameters... parameters) {
    loop(parameters...);
}

// `kernel` and `loop` take the same arguments, the result first.
template <auto loop, class Kernel, class T, class... Arguments>
void run(Kernel kernel, dim3 grid, dim3 block, Array<T>&& result, Arguments&&... arguments) {
    std::vector<T> wanted = result.host;
    loop(wanted.data(), onHost(arguments)...);
    if (runsPlainLoop) {
        alone<loop><<<1, 1>>>(result.device, onDevice(arguments)...);
    } else {
        kernel<<<grid, block>>>(result.device, onDevice(arguments)...);
    }
    check(cudaGetLastError());
    result.fetch();
    // The two sum their floats in different orders.
    const double tolerance = std::is_integral_v<T> ? 0 : 1e-3;
    for (size_t i = 0; i < wanted.size(); i++) {
        const double got = result[i], right = wanted[i];
        if (std::fabs(got - right) <= tolerance * std::max(1.0, std::fabs(right))) continue;
        std::fprintf(stderr, "element %zu is %.9g, not %.9g\n", i, got, right);
        std::exit(1);
    }
}

inline dim3 tilesOf(dim3 block) { return dim3(blocksFor(WIDTH, block.x), blocksFor(HEIGHT, block.y)); }

#define PLAIN __host__ __device__ inline void
#define ONLY __restrict__

__host__ __device__ inline int clampTo(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}
