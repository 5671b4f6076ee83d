// Shared memory has the alignment that it asks for, beyond that of any type of OpenCL's.
#include <cstdint>

#include "check.h"

struct alignas(256) Page {
    int words[64];
};

__managed__ int remainders, sum;

__device__ char* swizzled() {
    __shared__ __align__(1024) char bytes[1024];
    return bytes;
}

// `one` keeps the compiler from answering by the declarations.
__global__ void fill(unsigned one) {
    __shared__ char before[3];
    __shared__ Page page;
    __shared__ int after[64];
    before[threadIdx.x % 3] = 1;
    page.words[threadIdx.x] = 20;
    for (int i = 0; i < 16; ++i) swizzled()[16 * threadIdx.x + i] = 3;
    after[threadIdx.x] = 400;
    __syncthreads();
    atomicAdd(&remainders, int(uintptr_t(&page) % (256 * one) + uintptr_t(swizzled()) % (1024 * one)));
    atomicAdd(&sum, before[2] + page.words[63 - threadIdx.x] + swizzled()[1023 - threadIdx.x] + after[63 - threadIdx.x]);
}

__global__ void fill_dynamic(unsigned one) {
    extern __shared__ __align__(2048) int words[];
    words[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(&remainders, int(uintptr_t(words) % (2048 * one)));
    atomicAdd(&sum, words[63 - threadIdx.x]);
}

int main() {
    fill_dynamic<<<3, 64, 64 * sizeof(int)>>>(1);
    fill<<<3, 64>>>(1);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(remainders == 0);
    CHECK(sum == 3 * 64 * 425);
    return verdict();
}
