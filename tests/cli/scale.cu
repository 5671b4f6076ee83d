#include <cstdio>
#include <cstdlib>

// Multiplies in place.
__global__ void scale(int* value) { *value *= 6; }

__global__ void shift(int* value) { *value += 1; }

int main(int argc, char** argv) {
    int result = 7, *value;
    cudaMalloc(&value, sizeof result);
    cudaMemcpy(value, &result, sizeof result, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(value);
    cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    return argc > 1 ? atoi(argv[1]) : 0;
}
