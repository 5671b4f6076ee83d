// Lanes that name each other in a _sync operation meet, wherever each of them stands in the code.
#include "../core/support.h"

constexpr unsigned full = 0xffffffffu;

__device__ int rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ int rank_in_grid() { return blockIdx.x * blockDim.x * blockDim.y * blockDim.z + rank_in_block(); }

__device__ int opposite(int v) { return __shfl_xor_sync(full, v, 31); }
__device__ int warp_sum(int v) {
    for (int d = 16; d > 0; d /= 2) v += __shfl_xor_sync(full, v, d);
    return v;
}

__global__ void helper_in_three_branches(const int* in, int* out) {
    const int i = rank_in_grid(), v = in[i];
    if (v % 3 == 0) {
        out[i] = opposite(v);
    } else if (v % 3 == 1) {
        out[i] = 2 * opposite(v + 1000);
    } else {
        out[i] = -opposite(v * v);
    }
}

__global__ void loop_in_helper_in_branches(const int* in, int* out) {
    const int i = rank_in_grid(), v = in[i];
    out[i] = v & 1 ? warp_sum(v) : warp_sum(warp_sum(3 * v) % 7 + v);
    if (v & 1) out[i] += warp_sum(v % 5);
}

__global__ void cases_of_a_switch(const int* in, int* out) {
    const int i = rank_in_grid();
    int v = in[i];
    switch (v % 4) {
    case 0: v += 5;  // and on
    case 1: v = __shfl_down_sync(full, v, 3); break;
    case 2: v = -__shfl_down_sync(full, 2 * v, 1); break;
    default: v = __shfl_down_sync(full, v, 2, 8) + 1000;
    }
    out[i] = v;
}

__global__ void before_and_after_a_return(const int* in, int* out) {
    const int i = rank_in_grid(), v = in[i];
    if (v < 30) {
        out[i] = __ballot_sync(full, v & 1);
        return;
    }
    out[i] = ~__ballot_sync(full, v & 2);
}

// Each lane shuffles four times, split in its own way between two loops.
__global__ void rounds_of_two_loops(const int* in, int* out) {
    const int i = rank_in_grid(), first = in[i] % 5;
    int v = in[i];
    for (int j = 0; j < first; j++) v += __shfl_xor_sync(full, v, 1);
    for (int j = first; j < 4; j++) v -= 2 * __shfl_xor_sync(full, v + j, 2);
    out[i] = v;
}

__global__ void producer_and_consumers(const int* in, int* out) {
    __shared__ int boxes[4];
    const int i = rank_in_grid(), lane = rank_in_block() % 32;
    int* box = boxes + rank_in_block() / 32;
    int sum = 0;
    if (lane == 17) {
        for (int j = 0; j < 5; j++) {
            *box = in[i - j];
            __syncwarp();
            __syncwarp();
        }
    } else {
        for (int j = 0; j < 10; j++) {
            __syncwarp();
            if (j % 2 == 0) sum = 3 * sum + *box + lane;
        }
    }
    out[i] = sum;
}

// Groups within a warp go round different numbers of times, then all meet again.
__global__ void groups_of_their_own(const int* in, int* out) {
    const int i = rank_in_grid(), key = in[i] % 4;
    const unsigned peers = __match_any_sync(full, key);
    int v = in[i];
    for (int j = 0; j <= key; j++) {
        v += __shfl_sync(peers, v, __ffs(peers) - 1);
        if (__any_sync(peers, v % 23 == 0)) break;
    }
    out[i] = v + opposite(v);
}

// Lanes that have ended are not waited for.
__global__ void lanes_leave_one_by_one(const int* in, int* out) {
    const int i = rank_in_grid(), last = in[i] % 6;
    for (int j = 0;; j++) {
        out[i] = 5 * out[i] + __popc(__ballot_sync(full, last > j));
        if (j == last) return;
    }
}

__global__ void wide_values(const int* in, int* out) {
    const int i = rank_in_grid();
    const long long v = in[i] * 0x100000003ll;
    long long got;
    if (in[i] & 4) {
        got = __shfl_up_sync(full, v, 5);
    } else {
        got = __shfl_up_sync(full, v + 1, 1) * 2;
    }
    out[i] = (int)(got >> 32) * 1000 + (int)got;
}

// Warps take their own paths between two barriers.
__global__ void warps_apart(const int* in, int* out) {
    __shared__ int sums[4];
    const int i = rank_in_grid(), warp = rank_in_block() / 32;
    int v = in[i];
    for (int pass = 0; pass < 2; pass++) {
        for (int j = 0; j <= warp; j++) v = v & 1 ? opposite(v) + j : opposite(v / 2);
        const int sum = warp_sum(v);
        if (rank_in_block() % 32 == 0) sums[warp] = sum;
        __syncthreads();
        v += sums[(warp + 1) % 3];
        __syncthreads();
    }
    out[i] = v;
}

int main() {
    constexpr int blocks = 3, count = blocks * 96;
    const int* in = device_random<int>(count, 0, 99);
#define RUN(kernel)                                          \
    for (const dim3 block : {dim3(96), dim3(6, 8, 2)}) {     \
        int* out = device_zeros<int>(count);                 \
        kernel<<<blocks, block>>>(in, out);                  \
        report(#kernel, out, count);                         \
    }
    RUN(helper_in_three_branches)
    RUN(loop_in_helper_in_branches)
    RUN(cases_of_a_switch)
    RUN(before_and_after_a_return)
    RUN(rounds_of_two_loops)
    RUN(producer_and_consumers)
    RUN(groups_of_their_own)
    RUN(lanes_leave_one_by_one)
    RUN(wide_values)
    RUN(warps_apart)
    return finish();
}
