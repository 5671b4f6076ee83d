#include "cuda_side.hpp"

__constant__ int taps[4] = {1, 2, 3, 4};
__device__ int calls;

__global__ void append_on_cuda(int* data, int digit) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = static_cast<int>(static_cast<unsigned>(data[i]) * 10 + digit);
}

__global__ void count_at(int* data, int at) { atomicAdd(data + at, 1); }

__global__ void echo_flag(int* words) {
    while (*static_cast<volatile int*>(words) == 0) {}
    words[1] = words[0];
}

const void* taps_symbol() { return &taps; }
const void* calls_symbol() { return &calls; }

bool has_real_gpu() { return true; }
