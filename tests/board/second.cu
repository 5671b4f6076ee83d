#include "common.cuh"

#define TILE 7

namespace {

struct Pair {
    float factor;
    int value;
};

__device__ int weigh(Pair pair) { return int(pair.factor * pair.value) + TILE; }

__global__ void step(int** table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) table[0][i] = clamped(weigh({3.0f, table[0][i]}));
}

}  // namespace

void run_second(int** table, int n) { step<<<(n + 31) / 32, 32>>>(table, n); }
