// Kernels with barriers and shuffles. Each has one block of 64 threads.
#pragma once

// The block keeps `half` and `weight`, but a thread's `place` is from before they change.
__global__ void halving(int* out, const int* in) {
    __shared__ int sums[64];
    int t = threadIdx.x;
    sums[t] = in[t];
    __syncthreads();
    int half = blockDim.x / 2;
    int weight;
    for (weight = 1; half != 0; weight++) {
        int place = t + half;
        if (t < half) sums[t] += sums[place];
        half /= 2;
        __syncthreads();
        out[t] += place * weight;
    }
    out[t] += sums[0];
}

// Two reductions side by side, of which the first and the fourth lane are read.
__global__ void someLanes(int* out, const int* in) {
    int t = threadIdx.x, sum = in[t], most = in[t];
    for (int d = 16; d > 0; d /= 2) {
        sum += __shfl_down_sync(~0u, sum, d);
        most = max(most, __shfl_xor_sync(~0u, most, d));
    }
    if (t % 32 == 0) out[t] = sum;
    if (t % 32 == 3) out[t] = most;
}

// The next round of the outer loop reads every lane.
__global__ void allLanes(int* out, const int* in) {
    int t = threadIdx.x, sum = in[t];
    for (int round = 0; round < in[0] % 2 + 2; round++) {
        for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    }
    if (t == 0) out[0] = sum;
}

__global__ void sharedAtomics(int* out, const int* in) {
    __shared__ int words[4];
    if (threadIdx.x < 4) words[threadIdx.x] = 0;
    __syncthreads();
    int place = atomicAdd(&words[0], 1);
    atomicMax(&words[1], in[threadIdx.x]);
    atomicXor(&words[2], in[threadIdx.x]);
    atomicAdd((float*)&words[3], 0.5f);
    __syncthreads();
    out[place] = words[place % 4];
}
