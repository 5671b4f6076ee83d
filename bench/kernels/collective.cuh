// Kernels whose threads work together, each with warp operations and again with shared memory alone.
#pragma once

#include "harness.cuh"

constexpr unsigned ALL_LANES = 0xffffffff;
constexpr int WARPS = THREADS / 32;

__device__ float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(ALL_LANES, value, distance);
    return value;
}

// Each thread starts with the sum of four elements.
__device__ float ownSum(const float* in) {
    const float* first = in + blockIdx.x * 4 * THREADS + threadIdx.x;
    return first[0] + first[THREADS] + first[2 * THREADS] + first[3 * THREADS];
}

__global__ void sumByShuffles(float* sums, const float* in) {
    __shared__ float ofWarp[WARPS];
    float sum = warpSum(ownSum(in));
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x < 32) {
        sum = warpSum(threadIdx.x < WARPS ? ofWarp[threadIdx.x] : 0);
        if (threadIdx.x == 0) sums[blockIdx.x] = sum;
    }
}

__global__ void sumInSharedMemory(float* sums, const float* in) {
    __shared__ float partial[THREADS];
    partial[threadIdx.x] = ownSum(in);
    __syncthreads();
    for (int distance = THREADS / 2; distance > 0; distance /= 2) {
        if (threadIdx.x < distance) partial[threadIdx.x] += partial[threadIdx.x + distance];
        __syncthreads();
    }
    if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

inline double runSum(int side, void (*kernel)(float*, const float*)) {
    const int each = 4 * THREADS, blocks = side * side / each;
    Array<float> sums(blocks), in(blocks * each, -1, 1);
    const double time = timeOf([&] { kernel<<<blocks, THREADS>>>(sums.device, in.device); });
    expect(sums, 2e-5, [&](int block) {
        return std::accumulate(&in.host[block * each], in.host.data() + (block + 1) * each, 0.0);
    });
    return time;
}

__device__ int warpScan(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int before = __shfl_up_sync(ALL_LANES, value, distance);
        if (threadIdx.x % 32 >= distance) value += before;
    }
    return value;
}

// Inclusive, within each block.
__global__ void scanByShuffles(int* out, const int* in) {
    __shared__ int ofWarp[WARPS];
    int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32;
    int sum = warpScan(in[i]);
    if (threadIdx.x % 32 == 31) ofWarp[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        int total = warpScan(threadIdx.x < WARPS ? ofWarp[threadIdx.x] : 0);
        if (threadIdx.x < WARPS) ofWarp[threadIdx.x] = total;
    }
    __syncthreads();
    out[i] = warp > 0 ? sum + ofWarp[warp - 1] : sum;
}

__global__ void scanInSharedMemory(int* out, const int* in) {
    __shared__ int sums[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = in[i];
    __syncthreads();
    for (int distance = 1; distance < THREADS; distance *= 2) {
        int before = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
        __syncthreads();
        sums[threadIdx.x] += before;
        __syncthreads();
    }
    out[i] = sums[threadIdx.x];
}

inline double runScan(int side, void (*kernel)(int*, const int*)) {
    const int n = side * side;
    Array<int> out(n), in(n, -100, 100);
    const double time = timeOf([&] { kernel<<<n / THREADS, THREADS>>>(out.device, in.device); });
    expect(out, 0, [&](int i) { return std::accumulate(&in.host[i - i % THREADS], in.host.data() + i + 1, 0); });
    return time;
}

// A bit for each positive element.
__global__ void packByBallot(unsigned* words, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned word = __ballot_sync(ALL_LANES, in[i] > 0);
    if (threadIdx.x % 32 == 0) words[i / 32] = word;
}

__global__ void packInSharedMemory(unsigned* words, const float* in) {
    __shared__ unsigned bits[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bits[threadIdx.x] = in[i] > 0;
    __syncthreads();
    if (threadIdx.x % 32 != 0) return;
    unsigned word = 0;
    for (int lane = 0; lane < 32; lane++) word |= bits[threadIdx.x + lane] << lane;
    words[i / 32] = word;
}

inline double runPack(int side, void (*kernel)(unsigned*, const float*)) {
    const int n = side * side;
    Array<unsigned> words(n / 32);
    Array<float> in(n, -1, 1);
    const double time = timeOf([&] { kernel<<<n / THREADS, THREADS>>>(words.device, in.device); });
    expect(words, 0, [&](int word) {
        double value = 0;
        for (int bit = 31; bit >= 0; bit--) value = 2 * value + (in[32 * word + bit] > 0);
        return value;
    });
    return time;
}

// Every thread gets the largest element of its group of 32.
__global__ void largestByButterfly(float* out, const float* in) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float largest = in[i];
    for (int bit = 16; bit > 0; bit /= 2) largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, bit));
    out[i] = largest;
}

__global__ void largestInSharedMemory(float* out, const float* in) {
    __shared__ float values[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float largest = in[i];
    for (int bit = 16; bit > 0; bit /= 2) {
        values[threadIdx.x] = largest;
        __syncthreads();
        largest = fmaxf(largest, values[threadIdx.x ^ bit]);
        __syncthreads();
    }
    out[i] = largest;
}

inline double runLargest(int side, void (*kernel)(float*, const float*)) {
    const int n = side * side;
    Array<float> out(n), in(n, -1, 1);
    const double time = timeOf([&] { kernel<<<n / THREADS, THREADS>>>(out.device, in.device); });
    expect(out, 0, [&](int i) { return *std::max_element(&in.host[i - i % 32], &in.host[i - i % 32] + 32); });
    return time;
}
