// Kernels whose result CUDA leaves open. The reference must say so, with the cause in undefined.expected.
#include "harness.cuh"

#define KERNEL(name) __global__ void name(const unsigned *, [[maybe_unused]] unsigned *out, [[maybe_unused]] unsigned *common, int)

KERNEL(race) {
    __shared__ unsigned cells[64];
    cells[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

KERNEL(read_of_a_lane_that_returned) {
    if (threadIdx.x == 5) return;
    out[threadIdx.x] = __shfl_sync(~0u, 1, 5);
}

KERNEL(mask_without_the_lane) { __syncwarp(0xffff); }

KERNEL(operations_of_two_kinds) { out[threadIdx.x] = threadIdx.x & 1 ? __shfl_up_sync(~0u, 1, 1) : __shfl_down_sync(~0u, 1, 1); }

KERNEL(two_barriers) {
    if (threadIdx.x < 32)
        __syncthreads();
    else
        __syncthreads();
}

KERNEL(wait_for_a_block_that_need_not_have_started) {
    if (blockIdx.x == 0 && threadIdx.x == 0) await(common);
    if (blockIdx.x == 1) atomicExch(common, 1);
}

const Case cases[] = {
    {1, race, {1, 1, 1}, {64, 1, 1}, false},
    {2, read_of_a_lane_that_returned, {1, 1, 1}, {64, 1, 1}, false},
    {3, mask_without_the_lane, {1, 1, 1}, {64, 1, 1}, false},
    {4, operations_of_two_kinds, {1, 1, 1}, {64, 1, 1}, false},
    {5, two_barriers, {1, 1, 1}, {64, 1, 1}, false},
    {6, wait_for_a_block_that_need_not_have_started, {2, 1, 1}, {64, 1, 1}, false},
};

int main(int argc, char **argv) { return run_cases(cases, 6, argc, argv); }
