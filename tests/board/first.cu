// With second.cu: two files that give the same names to different things.
// Usage: PROGRAM [THREADS [N [SHARED [rare]]]]
#include <cstdlib>
#include <vector>

#include "check.h"
#include "common.cuh"

#define TILE 4

namespace {

struct Pair {
    int low, high;
};

__device__ int weigh(Pair pair) { return pair.low + TILE * pair.high; }

__global__ void step(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] = clamped(weigh({i, 1}));
}

}  // namespace

// A value lives across the barrier, so each thread has a slot.
__global__ void mirror(int* data) {
    extern __shared__ int row[];
    int* mine = data + blockIdx.x * blockDim.x + threadIdx.x;
    int before = *mine;
    row[threadIdx.x] = before;
    __syncthreads();
    *mine = 2 * row[blockDim.x - 1 - threadIdx.x] - before;
}

__global__ void rare(int* data) { data[0] = 0; }
__global__ void only_asked_about(float* data) { data[threadIdx.x] = sinf(data[0]); }

void run_second(int** table, int n);

int main(int argc, char** argv) {
    const int threads = argc > 1 ? atoi(argv[1]) : 68;
    const int n = argc > 2 ? atoi(argv[2]) : 272;
    const int shared = argc > 3 ? atoi(argv[3]) : threads * 4;
    int* data = nullptr;
    int** table = nullptr;
    cudaMalloc(&data, n * sizeof(int));
    cudaMalloc(&table, sizeof data);
    cudaMemcpy(table, &data, sizeof data, cudaMemcpyHostToDevice);
    cudaFuncAttributes attributes;
    CHECK(cudaFuncGetAttributes(&attributes, only_asked_about) == cudaSuccess);

    step<<<(n + 63) / 64, 64>>>(data, n);
    mirror<<<n / threads, threads, shared>>>(data);
    run_second(table, n);
    std::vector<int> found(n);
    cudaMemcpy(found.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost);
    if (argc > 4) rare<<<1, 1>>>(data);

    int wrong = 0;
    for (int i = 0; i < n; ++i) {
        const int opposite = i / threads * threads + threads - 1 - i % threads;
        wrong += found[i] != clamped(3 * (2 * clamped(opposite + 4) - clamped(i + 4)) + 7);
    }
    CHECK(wrong == 0);
    return verdict() != 0;
}
