// Barriers under uniform conditions, in nested loops and beside multi-way branches, which optimisers reshape.
#include "support.h"

__device__ unsigned neighbour(unsigned v, int distance) {
    __shared__ unsigned ring[64];
    ring[threadIdx.x] = v;
    __syncthreads();
    v = ring[(threadIdx.x + distance) % 64];
    __syncthreads();
    return v;
}

__global__ void conditional(unsigned *out, int n) {
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    unsigned v = i * 7 + 1;
    if (n > 29) {
        for (int k = 0; k < blockIdx.x + 1; k++) v = v * 2 + neighbour(v + t, 4);
        if (t % 3 == 0) {
            if ((v & 7) == 0) v = v * 4 + 17;
        } else if (t < 2) {
            out[128 + i] += v;
        }
    }
    out[i] = v;
}

__global__ void nested(unsigned *out, int n) {
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    unsigned v = i;
    for (int outer = 0; outer < n / 16; outer++) {
        if (t % 2) v = v * 5 + 6;
        for (int k = 0; k < n / 16; k++) v += neighbour(v, 11);
        for (int k = 0; k < n / 16; k++) v = neighbour(v, 1) * 6 + t;
    }
    if (t < 50) out[i] = v;
}

__global__ void four_ways(unsigned *out, int n) {
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    switch (t & 3) {
    case 0: out[i] = n; break;
    case 1: out[128 + i] += 2; break;
    case 2: out[i] |= 3; break;
    case 3: out[128 + i] -= 4; break;
    }
    out[i] += neighbour(out[128 + i], 1);
}

int main() {
    unsigned *out = device_zeros<unsigned>(256);
    for (auto kernel : {conditional, nested, four_ways}) {
        kernel<<<2, 64>>>(out, 53);
        report("shape", out, 256);
    }
    return finish();
}
