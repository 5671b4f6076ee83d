// Kernels that a target warns of or leaves out, and ones that it must pass in silence.
#include <cstdio>

struct Weights {
    double values[4];
};

__device__ double weigh(Weights weights, int i) { return weights.values[i & 3]; }

__global__ void promotes(float* x, Weights weights) {
    x[0] = x[1] * 0.1;
    x[2] *= 0.1;
    x[3] = x[4] * 0.1f + (float)weigh(weights, 1);
}

__global__ void divides(int* x, int n) {
    x[0] = x[1] / 7 + x[2] % 16;
    x[1] = x[2] / n;
}

__global__ void prints(float* x) { printf("%f\n", x[0]); }

__global__ void counts_bits(int* x, unsigned long long bits) { x[0] = __popc(x[1]) + __popcll(bits); }

__global__ void wide_atomic(unsigned long long* total) { atomicAdd(total, 1ull); }

__device__ int look_up(int i) {
    int table[2000];
    for (int j = 0; j < 2000; j++) table[j] = j * i;
    return table[i];
}

__global__ void deep_stack(int* x) {
    int own[1000];
    for (int j = 0; j < 1000; j++) own[j] = look_up(x[j]);
    x[0] = own[x[1]];
}

#define FOUR(name) float4 name##0, float4 name##1, float4 name##2, float4 name##3
__global__ void many_arguments(float* x, FOUR(a), FOUR(b), FOUR(c), FOUR(d)) { x[0] = a0.x + b3.w; }

__global__ void votes(int* x) { x[threadIdx.x] = __syncthreads_count(x[threadIdx.x]); }

__global__ void waits(volatile int* flag) {
    while (*flag == 0) {}
}
