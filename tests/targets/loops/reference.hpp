// What the kernels must give: those of kernels.cuh thread by thread on the host, and the others by plain loops.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>

struct dim3 {
    unsigned x, y;
    dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {}
} threadIdx, blockIdx, blockDim, gridDim;

#define __global__
#define __device__

void atomicAdd(int* p, int value) { *p = static_cast<int>(0u + *p + value); }
void atomicMin(int* p, int value) { *p = std::min(*p, value); }
void atomicAdd(float* p, float value) {
    float sum = 0;
    std::memcpy(&sum, p, sizeof sum);
    sum += value;
    std::memcpy(p, &sum, sizeof sum);
}

void run(Kernel kernel, dim3 grid, dim3 block, Numbers& out, const Numbers* in, int n, int shift) {
    gridDim = grid;
    blockDim = block;
    for (unsigned y = 0; y < grid.y * block.y; y++) {
        for (unsigned x = 0; x < grid.x * block.x; x++) {
            blockIdx = {x / block.x, y / block.y};
            threadIdx = {x % block.x, y % block.y};
            kernel(out.data(), in ? in->data() : out.data(), n, shift);
        }
    }
}

void run(void (*loops)(Numbers&, const Numbers&), Numbers& out, const Numbers& in) { loops(out, in); }

void halving(Numbers& out, const Numbers& in) {
    for (int t = 0; t < 64; t++) {
        for (int half = 32, weight = 1; half != 0; half /= 2) out[t] += (t + half) * weight++;
        out[t] += std::accumulate(in.begin(), in.begin() + 64, 0);
    }
}

void someLanes(Numbers& out, const Numbers& in) {
    for (int first : {0, 32}) {
        out[first] = std::accumulate(&in[first], &in[first + 32], 0);
        out[first + 3] = *std::max_element(&in[first], &in[first + 32]);
    }
}

void allLanes(Numbers& out, const Numbers& in) {
    Numbers sums(in.begin(), in.begin() + 32);
    for (int round = 0; round < in[0] % 2 + 2; round++) {
        for (int d = 16; d > 0; d /= 2) {
            for (int lane = 0; lane < 32; lane++) sums[lane] += sums[lane + d < 32 ? lane + d : lane];
        }
    }
    out[0] = sums[0];
}

void sharedAtomics(Numbers& out, const Numbers& in) {
    const int words[] = {64, *std::max_element(&in[0], &in[64]), std::accumulate(&in[0], &in[64], 0, std::bit_xor<>()),
                         0x42000000};
    for (int place = 0; place < 64; place++) out[place] = words[place % 4];
}
