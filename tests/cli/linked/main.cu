// Prints 3 * 4 * 5 + 1000, 2 * 3 * 5 + 1000, and 10 + 2 + 100.
#include <cstdio>

#include "shapes.cuh"

static __device__ int weights = 1000;
static __device__ int helper() { return weights; }
__device__ int offset() { return helper(); }

__global__ void measure(int* out) {
    __shared__ int scratch;
    out[0] = weighted(Box(3), &scratch);
    out[1] = weighted(Box(2), out + 1);
    calls += 100;
}

int main() {
    int result[3], *out;
    cudaMalloc(&out, sizeof result);
    set_weights();
    measure<<<1, 1>>>(out);
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&result[2], calls, sizeof(int));
    printf("%d %d %d\n", result[0], result[1], result[2]);
}
