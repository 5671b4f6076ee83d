// Names that cuda.h and cuRAND's headers use are the program's, as long as it does not include those.
#include <cstdio>
#include <cuda/std/array>

#ifndef THREAD_NUM
#define THREAD_NUM 5
#endif
#ifdef CUDA_VERSION
#define VERSION CUDA_VERSION
#else
#define VERSION 0
#endif

__global__ void report() { printf("%d %d %d %d %d %d\n", N, X, Width, Flags, THREAD_NUM, VERSION); }

int main() {
    report<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
