// Threads that wait for each other through memory: every thread that has started makes progress.
#include "../core/support.h"

__device__ void take(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
}
__device__ void release(int* lock) {
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void lock_for_each_thread(int* locks, volatile int* out) {
    const int bucket = threadIdx.x % 3;
    take(locks + bucket);
    out[bucket] = out[bucket] + threadIdx.x;
    release(locks + bucket);
}

__global__ void lock_held_across_shuffles(int* lock, volatile int* out) {
    const int lane = threadIdx.x % 32;
    if (lane == 5) take(lock);
    __syncwarp();
    out[lane] = __shfl_xor_sync(~0u, out[lane ^ 1], 1) + lane + blockIdx.x;
    __threadfence();
    __syncwarp();
    if (lane == 9) release(lock);
}

__global__ void lock_held_across_barriers(int* lock, volatile int* out) {
    if (threadIdx.x == 0) take(lock);
    __syncthreads();
    const int next = out[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    out[threadIdx.x] = next + threadIdx.x;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1) release(lock);
}

// The last thread goes first.
__global__ void turns_in_reverse(int*, volatile int* out) {
    __shared__ volatile int turn, value;
    if (threadIdx.x == 0) turn = blockDim.x - 1, value = 1;
    __syncthreads();
    while (turn != threadIdx.x) {}
    value = (value * 3 + threadIdx.x) % 1009;
    if (blockIdx.x == 1) out[threadIdx.x] = value;
    __threadfence_block();
    turn = threadIdx.x - 1;
}

// The last warp fills a ring of two slots, and the first one empties it.
__global__ void ring_between_warps(int*, volatile int* out) {
    __shared__ int ring[2][32], filled, emptied;
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (threadIdx.x == 0) filled = emptied = 0;
    __syncthreads();
    if (warp == 1) return;
    int sum = 0;
    for (int item = 0; item < 7; item++) {
        if (warp == 2) {
            while (item - *(volatile int*)&emptied == 2) __nanosleep(20);
            ring[item % 2][lane] = item * lane;
        } else {
            for (;;) {
                if (atomicOr(&filled, 0) > item) break;
            }
            __threadfence_block();
            sum = 2 * sum + ring[item % 2][31 - lane];
        }
        __threadfence_block();
        __syncwarp();
        if (lane == 0) atomicAdd(warp == 2 ? &filled : &emptied, 1);
    }
    if (warp == 0 && blockIdx.x == 0) out[lane] = sum;
}

// One lane reads the flag for its warp, or one thread for its block.
__global__ void polls_through_collectives(int* flags, volatile int* out) {
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    volatile int* flag = flags + blockIdx.x;
    if (warp < 2) {
        int seen = 0;
        do {
            if (lane == 0) seen = *flag;
        } while (__shfl_sync(~0u, seen, 0) != 2 - warp);
    }
    __syncwarp();
    if (lane == 0) *flag = 3 - warp;
    __syncthreads();
    if (blockIdx.x > 0) {
        while (!__syncthreads_or(threadIdx.x == 40 && flag[-1] == 3)) {}
    }
    if (threadIdx.x == 0) out[blockIdx.x] = *flag + blockIdx.x;
}

// A scan in one pass, in which each block looks back at those that started before it.
__global__ void look_back(int* state, volatile int* out) {
    __shared__ int part, before;
    if (threadIdx.x == 0) part = atomicAdd(state, 1);
    __syncthreads();
    volatile int* totals = state + 1;
    const int own = __syncthreads_count((threadIdx.x + part) % (part + 2) == 0);
    if (threadIdx.x == 0) {
        int earlier = 0;
        while (part > 0 && (earlier = totals[part - 1]) == 0) {}
        totals[part] = earlier + own;
        before = earlier;
    }
    __syncthreads();
    if (threadIdx.x == 95) out[part] = before;
}

// It gives up after many rounds, which it never needs.
__global__ void bounded_wait(int* flags, volatile int* out) {
    volatile int* flag = flags + blockIdx.x;
    if (threadIdx.x == 70) *flag = 11 + blockIdx.x;
    if (threadIdx.x != 3) return;
    int seen = 0;
    for (int round = 0; round < 100000000 && seen == 0; round++) seen = *flag;
    out[blockIdx.x] = seen;
}

// A barrier over as many blocks as the device says are resident. Each then checks the block after it.
__global__ void barrier_by_hand(int* arrivals, volatile int* marks, int* wrong) {
    __shared__ int kept[40];
    if (threadIdx.x < 40) kept[threadIdx.x] = blockIdx.x + threadIdx.x;
    for (int round = 1; round <= 3; round++) {
        volatile int* row = marks + round % 2 * gridDim.x;
        if (threadIdx.x == 1) row[blockIdx.x] = round * blockIdx.x;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) {
            atomicAdd(arrivals, 1);
            while (*(volatile int*)arrivals < round * gridDim.x) {}
            __threadfence();
        }
        __syncthreads();
        const int next = (blockIdx.x + 1) % gridDim.x;
        if (row[next] != round * next || kept[round] != blockIdx.x + round) atomicAdd(wrong, 1);
    }
}

int main() {
#define RUN(kernel)                                     \
    {                                                   \
        int* out = device_zeros<int>(96);               \
        kernel<<<5, 96>>>(device_zeros<int>(8), out);   \
        report(#kernel, out, 96);                       \
    }
    RUN(lock_for_each_thread)
    RUN(lock_held_across_shuffles)
    RUN(lock_held_across_barriers)
    RUN(turns_in_reverse)
    RUN(ring_between_warps)
    RUN(polls_through_collectives)
    RUN(look_back)
    RUN(bounded_wait)

    int multiprocessors;
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    for (const int threads : {40, 256, 1024}) {
        int each;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, barrier_by_hand, threads, 0);
        const int blocks = each * multiprocessors;
        int *arrivals = device_zeros<int>(1), *wrong = device_zeros<int>(1);
        barrier_by_hand<<<blocks, threads>>>(arrivals, device_zeros<int>(2 * blocks), wrong);
        printf("barrier_by_hand, %d threads: %d rounds, %d wrong\n", threads, download(arrivals, 1)[0] / blocks,
               download(wrong, 1)[0]);
    }
    return finish();
}
