// Null pointers between classes, over-aligned arguments, and arguments that OpenCL has no use for.
#include <cooperative_groups.h>

#include "../core/support.h"

namespace cg = cooperative_groups;

struct First { int a; };
struct Second { int b; };
struct Both : First, Second {};
struct Third { double c; };
struct All : Third, Both {};

__device__ All* counted(All* object, int* calls) {
    ++*calls;
    return object;
}

__global__ void conversions(All* object, int* out) {
    Second* second = object;
    const Both* both = static_cast<const Both*>(second);
    out[0] = second ? second->b : -1;
    out[1] = both ? both->a : -1;
    out[2] = static_cast<All*>(second) == object;
    out[3] = 0;
    const Second* once = counted(object, out + 3);
    out[4] = once == nullptr;
    All own{};
    own.b = 6;
    All* chosen = object ? &own : nullptr;
    second = chosen;
    out[5] = second ? second->b : -1;
}

template <int Alignment> struct alignas(Alignment) Matrix { float m[Alignment / 4]; };
struct alignas(64) Job { const int* input; bool negates; float scale[9]; };

template <int Alignment> __global__ void aligned(char before, Matrix<Alignment> matrix, char after, float* out) {
    float sum = before + after;
    for (int i = 0; i < Alignment / 4; i++) sum += matrix.m[(i + threadIdx.x) % (Alignment / 4)] * i;
    out[threadIdx.x] = sum;
}

__global__ void aligned_with_pointer(Job job, float* out) {
    __shared__ Matrix<64> staged;
    extern __shared__ __align__(64) char dynamic[];
    staged.m[threadIdx.x] = job.scale[threadIdx.x] * job.input[threadIdx.x];
    __syncthreads();
    Matrix<64>* copy = (Matrix<64>*)dynamic;
    if (threadIdx.x == 0) *copy = staged;
    __syncthreads();
    out[threadIdx.x] = (job.negates ? -1 : 1) * copy->m[3 - threadIdx.x];
}

__device__ unsigned counted_mask(int& calls) {
    ++calls;
    return 0xffffffffu;
}

__global__ void tiles(int* out) {
    __shared__ int values[64];
    const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
    const int t = threadIdx.x;
    values[t] = t * t;
    tile.sync();
    int sum = values[t ^ 5];
    cg::sync(tile);
    values[t] = sum + 1;
    int calls = 0;
    __syncwarp(counted_mask(calls));
    sum = values[t ^ 1];
    sum += __shfl_xor_sync(counted_mask(calls), t + calls, 1);
    __nanosleep(++calls);
    out[t] = sum * 10 + calls;
}

template <int Alignment> void try_alignment(float* out) {
    Matrix<Alignment> matrix;
    for (float& one : matrix.m) one = rnd(9);
    aligned<<<1, 4>>>(1, matrix, 2, out);
    list("aligned", out, 4);
}

int main() {
    int* out = device_zeros<int>(64);
    All object{};
    object.a = 4, object.b = 5;
    for (All* pointer : {upload(std::vector<All>{object}), (All*)nullptr}) {
        conversions<<<1, 1>>>(pointer, out);
        list("conversions", out, 6);
    }
    float* sums = device_zeros<float>(4);
    try_alignment<32>(sums);
    try_alignment<64>(sums);
    try_alignment<128>(sums);
    aligned_with_pointer<<<1, 4, 64>>>(Job{device_random<int>(4, 1, 9), true, {1, 2, 3, 4}}, sums);
    list("aligned, with a pointer", sums, 4);
    tiles<<<1, 64>>>(out);
    list("tiles", out, 64);
    return finish();
}
