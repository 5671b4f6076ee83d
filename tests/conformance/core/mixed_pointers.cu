// Pointers whose address space changes or is chosen at run time, pointers to pointers, and overlapping views of memory.
#include <cstdint>
#include "support.h"

__constant__ int fixed[4] = {1, 2, 3, 4};
__constant__ int c0 = 1, c1 = 2, c2 = 3, c3 = 4, c4 = 5, c5 = 6, c6 = 7, c7 = 8, c8 = 9;
__shared__ int everywhere[8];
typedef struct { int *data; int stride; } View;

__device__ int at(View view, int i) { return view.data[i * view.stride]; }
__device__ void advance(const int **cursor, int by) { *cursor += by; }
__device__ int *larger(int *a, int *b) { return *a > *b ? a : b; }
__device__ int or_default(const int *p) { return p ? *p : -5; }

__global__ void choose(int *in, int *out) {
    __shared__ int first[8], second[8];
    int t = threadIdx.x, own[4] = {t, 2 * t};
    first[t] = in[t] + 100, second[t] = 0, everywhere[t] = t;
    __syncthreads();
    const int *sources[] = {in, first, own, fixed};
    const int *cursor = sources[t % 4];
    advance(&cursor, 1);
    View a = {in, 2}, b = {first, 1};
    int *best = larger(own + 1, in + t + 8);
    *best += 1000;
    (*best)++;
    atomicAdd(t % 2 ? second : out + 16, t);
    int *buffers[2] = {first, second};
    __syncthreads();
    out[t] = *cursor + at(a, 3) + at(b, t) + own[1] + buffers[t / 4][0] + or_default(nullptr) + or_default(everywhere + 7 - t);
    out[8 + t] = (cursor == in + 1) + 10 * (cursor - sources[t % 4]) + 100 * (c0 + c1 + c2 + c3 + c4 + c5 + c6 + c7 + c8);
}

__device__ int overwrite(int *bits, float *real) {
    *bits = 1;
    *real = 2.0f;
    return *bits;
}

__global__ void overlap(int *out, int gap) {
    extern __shared__ char bytes[];
    __shared__ float tile[4][8];
    float *real = (float *)(((uintptr_t)(bytes + 3) + 15) & ~(uintptr_t)15);
    out[0] = overwrite((int *)real + gap, real);
    out[2] = overwrite(out + 1, (float *)(out + 1 + gap));
    reinterpret_cast<float4 *>(tile[1])[1] = make_float4(1, 2, 3, 4);
    float(*rows)[8] = tile;
    out[3] = rows[1][6] + sizeof(tile) / sizeof(tile[0]) + ((size_t)(out + 1) % 16 == 4);
    double wide = 1.5;
    ((unsigned *)&wide)[1] += 1 << 20;
    out[4] = wide;
    int count = 7;
    count *= -0.6f;
    out[5] = count + (unsigned char)(count * 1.0f);
}

__global__ void two_ways(int *v) {
    __shared__ int ring[8];
    int t = threadIdx.x;
    // Not all threads go round as often, and those that are done end.
    for (int i = t; i < 20; i += 8) {
        ring[t] = v[i];
        __syncthreads();
        v[i] += ring[0];
        __syncthreads();
    }
}

int main() {
    int *in = device_random<int>(16, 0, 12), *out = device_zeros<int>(20);
    choose<<<1, 8>>>(in, out);
    list("chosen", out, 17);
    list("changed", in, 16);
    overlap<<<1, 1, 64>>>(out, 0);
    list("overlap", out, 6);
    two_ways<<<1, 8>>>(out);
    list("ragged", out, 20);
    return finish();
}
