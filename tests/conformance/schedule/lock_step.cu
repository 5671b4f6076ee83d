// Code from before Volta, which counts on the lanes of a warp moving in step.
#include "../core/support.h"

__global__ void plain_neighbours(const int* in, int* out) {
    __shared__ int values[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    values[t] = in[i];
    out[i] = values[t ^ 31] - values[t ^ 1];
}

__global__ void plain_transpose(const int* in, int* out) {
    __shared__ int tiles[2][4][8];
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, i = blockIdx.x * 64 + threadIdx.x;
    tiles[warp][lane / 8][lane % 8] = in[i];
    out[i] = tiles[warp][lane % 4][lane / 4];
}

__global__ void plain_broadcast(const int* in, int* out) {
    __shared__ int chosen[2];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    if (t % 32 == 20) chosen[t / 32] = in[i];
    out[i] = chosen[t / 32] + t;
}

__device__ int scan_warp(volatile int* values, int lane) {
    for (int d = 1; d < 32; d *= 2) {
        if (lane >= d) values[lane] += values[lane - d];
    }
    return values[lane];
}

__global__ void plain_store_then_scan(const int* in, int* out) {
    __shared__ int values[64];
    const int t = threadIdx.x, i = blockIdx.x * 64 + t;
    values[t] = in[i];
    out[i] = scan_warp(values + t / 32 * 32, t % 32);
}

__global__ void scan_in_global_memory(const int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    out[i] = in[i];
    scan_warp(out + i / 32 * 32, i % 32);
}

// Every lane reads before any writes.
__global__ void rotate_in_place(const int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x, lane = i % 32;
    volatile int* row = out + (i - lane);
    row[lane] = in[i];
    for (int round = 0; round <= i / 32; round++) row[lane] = row[(lane + 31) % 32] + round;
}

// A warp for each row, as in the sparse products of that time.
__global__ void row_sums(const int* in, int* out) {
    __shared__ volatile int sums[64 + 16];
    __shared__ volatile int bounds[2][2];
    const int t = threadIdx.x, lane = t % 32, warp = t / 32, row = blockIdx.x * 2 + warp;
    if (lane < 2) bounds[warp][lane] = (row + lane) * (row + lane) * 5;
    const int first = bounds[warp][0], end = bounds[warp][1];
    int sum = 0;
    for (int j = first + lane; j < end; j += 32) sum += in[j];
    sums[t] = sum;
    if (lane < 16) {
        sums[t] = sum += sums[t + 16];
        sums[t] = sum += sums[t + 8];
        sums[t] = sum += sums[t + 4];
        sums[t] = sum += sums[t + 2];
        sums[t] = sum += sums[t + 1];
    }
    if (lane == 0) out[row] = sum;
}

// Of the lanes that store to one counter, one wins, and the others try again.
__global__ void tagged_histogram(const int* in, int* out) {
    __shared__ volatile unsigned counts[2][8];
    const int t = threadIdx.x, lane = t % 32, i = blockIdx.x * 64 + t;
    if (lane < 8) counts[t / 32][lane] = 0;
    volatile unsigned* count = &counts[t / 32][in[i] % 8];
    unsigned tagged;
    do {
        tagged = lane << 27 | ((*count & 0x7ffffff) + 1);
        *count = tagged;
    } while (*count != tagged);
    __syncthreads();
    if (lane < 8) out[i] = counts[t / 32][lane] & 0x7ffffff;
}

int main() {
    constexpr int blocks = 3, count = blocks * 64;
    const int* in = device_random<int>(count, 0, 99);
#define RUN(kernel)                          \
    {                                        \
        int* out = device_zeros<int>(count); \
        kernel<<<blocks, 64>>>(in, out);     \
        report(#kernel, out, count);         \
    }
    RUN(plain_neighbours)
    RUN(plain_transpose)
    RUN(plain_broadcast)
    RUN(plain_store_then_scan)
    RUN(scan_in_global_memory)
    RUN(rotate_in_place)
    RUN(row_sums)
    RUN(tagged_histogram)
    return finish();
}
