#include "steps.h"

int* upload(int value) {
    struct cudaDeviceProp properties;
    void* memory = 0;
    if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess || properties.warpSize != 32) return 0;
    cudaMalloc(&memory, sizeof value);
    cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice);
    return memory;
}
