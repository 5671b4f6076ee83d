// A kernel for each way in which one work-item runs a block.

// Lanes meet where they stand together: loops over warps, with masks.
__global__ void countPositive(unsigned* counts, const float* values, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        unsigned positive = __ballot_sync(__activemask(), values[i] > 0);
        if (i % 32 == 0) counts[i / 32] = __popc(positive);
    }
}

__device__ int partner(int value) { return __shfl_xor_sync(0xffffffff, value, 16); }

// Lanes meet from two branches, so they are resumable, but only up to the barrier.
__global__ void swapHalves(int* out) {
    __shared__ int swapped[32];
    int lane = threadIdx.x;
    if (lane < 16) {
        swapped[lane] = partner(lane + 100);
    } else {
        swapped[lane] = -partner(lane + 200);
    }
    __syncthreads();
    out[lane] = swapped[31 - lane];
}

// Each block waits for the one after it, so blocks take turns.
__global__ void relay(volatile int* baton) {
    if (threadIdx.x != 0) return;
    while (blockIdx.x + 1 < gridDim.x && baton[blockIdx.x + 1] == 0) {}
    baton[blockIdx.x] = baton[blockIdx.x + 1] + 1;
}
