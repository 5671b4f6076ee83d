// The test joins these two by a channel, which holds far less than they send. With an argument, it waits between them.
#include "check.h"

__global__ void produce(float* mid) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    mid[i] = i;
}

__global__ void consume(float* out, const float* mid) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * mid[i];
}

int main(int argc, char**) {
    const int n = 1 << 14;
    float *mid, *out;
    cudaMalloc(&mid, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    for (int frame = 0; frame < 2; ++frame) {
        float last = 0;
        cudaMemset(out, 0, n * sizeof(float));
        produce<<<n / 256, 256>>>(mid);
        if (argc > 1 && cudaDeviceSynchronize() != cudaSuccess) return 1;
        consume<<<n / 256, 256>>>(out, mid);
        cudaMemcpy(&last, out + n - 1, sizeof last, cudaMemcpyDeviceToHost);
        CHECK(last == 2.0f * (n - 1));
    }
    return verdict() != 0;
}
