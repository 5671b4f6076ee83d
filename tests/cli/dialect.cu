// What nvcc accepts and Clang alone does not, and with OLD_CUDA what only earlier toolkits did. It is built with
// -fmad=false -arch=sm_86.
#include <cuda.h>
#include <cstdio>

#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 11 || defined(__clang__) || defined(CURAND_H_)
#error "this is not how nvcc reads the file"
#endif

#define CUDA_SAFE_CALL(call)                                         \
    do {                                                             \
        cudaError error = call;                                      \
        if (error != CUDA_SUCCESS) printf("%s\n", cudaGetErrorString(error)); \
    } while (0)
#define LARGER(x, y) ({ const __typeof__(x) first = (x); int second = (y); first > second ? first : second; })
#define LAUNCH(kernel, ...) kernel<<<shape.blocks(), 32>>>(__VA_ARGS__)

struct Counter {
    int count;
    __device__ Counter() {}
};

struct Shape {
    int blocks() const { return 1; }
};

template <class T>
__constant__ T table[2];

template <class T, int Step>
__global__ void mix(T* out, T base) {
    __shared__ Counter counter;
    __shared__ int tile[2][32];
    register int lane = threadIdx.x;
    if (lane == 0) counter.count = Step;
    tile[1][lane] = lane;
    __syncthreads();
#ifdef OLD_CUDA
    const int last = __shfl(lane, 31) + __popc(__ballot(lane < 5)) + __any(lane == 3) + __all(lane == 3);
#else
    const int last = __shfl_sync(~0u, lane, 31) + __popc(__ballot_sync(~0u, lane < 5)) + __any_sync(~0u, lane == 3);
#endif
    volatile int* row = tile[0];
    int own = row[lane] = lane;
    own += row[lane ^ 1];
    if (lane == 0) out[0] += base + own + counter.count + tile[1][7] + last + table<T>[1];
}

__global__ void in_step(int* out) {
    __shared__ int partial[8];
    if (threadIdx.x < 8) partial[threadIdx.x] = threadIdx.x * 1000;
    if (threadIdx.x == 0) {
        for (int i = 0; i < 8; ++i) out[3] += partial[i];
    }
}

__global__ void unfused(int* out, float a, float b) {
    out[1] = a * a - b == 0;
#ifdef __CUDA_ARCH__
    out[2] = __CUDA_ARCH__;
#endif
    __stcs(out + 3, LARGER(__ldca(out + 1), a < INFINITY ? 5 : 0));
    __nv_atomic_fetch_add(out + 3, 2, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

int main(int argc, char**) {
    int n = 1, host[4] = {20, 300}, *out;
    const Shape shape;
    dim3 grid{n, n};
    CUDA_SAFE_CALL(cudaMalloc((void**)&out, sizeof host));
    CUDA_SAFE_CALL(cudaMemcpyToSymbol(table<int>, host, 2 * sizeof(int)));
    CUDA_SAFE_CALL(cudaMemset(out, 0, sizeof host));
    [&](auto base) { mix<decltype(base), 2> << <grid, 32 >> > (out, base); }(4000);
    LAUNCH((mix<int, 3>), out, 50000);
    // 1 + 2^-12, and its square as a float has it.
    unfused<<<1, 1>>>(out, 1.000244140625f, 1.00048828125f);
    in_step<<<1, 32>>>(out);
#ifdef OLD_CUDA
    cudaDeviceProp device;
    CUDA_SAFE_CALL(cudaGetDeviceProperties(&device, 0));
    if (device.clockRate < 0 || device.memoryClockRate < 0 || device.deviceOverlap < 0 || device.computeMode != 0) return 1;
    CUDA_SAFE_CALL(cudaThreadSetCacheConfig(cudaFuncCachePreferL1));
    CUDA_SAFE_CALL(cudaThreadSynchronize());
#endif
    CUDA_SAFE_CALL(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d %d %u %.1f\n", host[0], host[1], host[2], host[3], max(argc, 3u), min(1.0f, 2.0));
}
