// The CUDA part of the interop tests: cuda_side.cu on a GPU, and cuda_double.cpp elsewhere.
#pragma once

/// The kernel data[i] = data[i] * 10 + digit.
#ifdef __CUDACC__
__global__
#endif
    void append_on_cuda(int* data, int digit);

/// The kernel atomicAdd(data + at, 1).
#ifdef __CUDACC__
__global__
#endif
    void count_at(int* data, int at);

/// The kernel that waits until words[0] is not 0, and copies it to words[1].
#ifdef __CUDACC__
__global__
#endif
    void echo_flag(int* words);

/// The symbols of `__constant__ int taps[4] = {1, 2, 3, 4}` and `__device__ int calls`.
const void* taps_symbol();
const void* calls_symbol();

bool has_real_gpu();
