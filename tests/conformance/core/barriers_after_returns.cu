// Threads leave in loops, branches and switches, while the rest go on through barriers in helpers and loop conditions.
#include "support.h"

__device__ int rotate(int v, int live) {
    __shared__ int ring[64];
    ring[threadIdx.x] = v;
    __syncthreads();
    v = ring[(threadIdx.x + 1) % live];
    __syncthreads();
    return v;
}

__device__ int rotate_until(int v, int live, int rounds) {
    for (int k = 0;; k++) {
        if (k == rounds) return v;
        if (k % 3 == 1) continue;
        v = rotate(v, live) + k;
    }
}

// Half of the remaining threads leave in each round.
__global__ void shrinking_sum(const int *in, int *out, int *left_in_round) {
    __shared__ int part[64];
    int t = threadIdx.x, i = blockIdx.x * 64 + t, round = 0;
    part[t] = in[i];
    for (int live = 32; live > 0; live >>= 1, round++) {
        __syncthreads();
        if (t >= live) {
            left_in_round[i] = round + 1;
            return;
        }
        part[t] += part[t + live];
    }
    out[blockIdx.x] = part[0];
}

__global__ void leave_everywhere(int *data, int n) {
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    if (blockIdx.x == 1) return;
    if (i >= n) return;
    int live = min(n - (int)(blockIdx.x * blockDim.x), 64), v = data[i];
    v += rotate_until(v, live, 4) * 2;
    for (int round = 0; round < 3; round++) {
        int k = 0;
        do {
            live -= 2;
            switch (t >= live ? 1 + (t & 1) : 0) {
            case 1: data[i] = -v; return;
            case 2: data[i] = v + 1000 * round; return;
            default: break;
            }
            v = rotate(v, live) % 977;
        } while (++k < 2);
        if (blockIdx.x == 2 && round == 1) break;
    }
    while (rotate(v, live), live > 20) {
        if (t >= (live -= 7)) {
            data[i] = v;
            return;
        }
        v += rotate(t, live);
    }
    // Nobody who has left may load, divide or store here.
    data[i] = v + 5000 / (live - t);
}

// A barrier orders global memory too, and its counting forms see every thread.
__global__ void through_global(int *scratch, int *out) {
    int t = threadIdx.y * blockDim.x + threadIdx.x, *mine = scratch + blockIdx.x * 48, v = t + blockIdx.x, rounds = 0;
    while (__syncthreads_or(v > 1)) {
        mine[t] = v;
        __syncthreads();
        v = (mine[47 - t] + mine[t / 2]) / 3;
        rounds++;
    }
    int odd = __syncthreads_count(t % 5 == v), all = __syncthreads_and(t < 47 + blockIdx.x);
    if (t != 7) return;
    __threadfence();
    out[blockIdx.x] = rounds * 1000 + odd * 10 + (all != 0);
}

int main() {
    int *sums = device_zeros<int>(2), *rounds = device_zeros<int>(128);
    shrinking_sum<<<2, 64>>>(device_random<int>(128, 0, 99), sums, rounds);
    list("sums", sums, 2);
    report("rounds", rounds, 128);
    const int n = 3 * 64 + 45;
    int *data = device_random<int>(n, 0, 500);
    leave_everywhere<<<4, 64>>>(data, n);
    for (int b = 0; b < 4; b++) report("block", data + 64 * b, b < 3 ? 64 : 45);
    through_global<<<2, dim3(16, 3)>>>(device_zeros<int>(96), sums);
    list("global", sums, 2);
    return finish();
}
