#include "shared.cuh"
#include "steps.h"

float plus_half(float start) {
    float* value;
    cudaMalloc(&value, sizeof start);
    cudaMemcpy(value, &start, sizeof start, cudaMemcpyHostToDevice);
    launch_add(value, 0.5f);
    cudaMemcpy(&start, value, sizeof start, cudaMemcpyDeviceToHost);
    return start;
}

#ifdef WITH_EXTRAS
__global__ void extra() {}
#endif
