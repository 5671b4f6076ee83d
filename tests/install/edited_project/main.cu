#include <cstdio>

#include "factor.cuh"

void launch_negate(int* value);
extern "C" int* allocate_from_c(void);

__global__ void scale(int* value) { *value = *value * factor + OFFSET; }

int main() {
    int* value = nullptr;
#ifdef WITH_C
    value = allocate_from_c();
#else
    cudaMalloc(&value, sizeof(int));
#endif
    int result = 10;
    cudaMemcpy(value, &result, sizeof result, cudaMemcpyHostToDevice);
    scale<<<1, 1>>>(value);
    launch_negate(value);
    cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d %d\n", result, factor);
}
