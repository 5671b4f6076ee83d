// A kernel waits for a fill in another stream. On a board the two would take turns, so the launch is refused.
#include "check.h"

__global__ void wait_for(const volatile int* flag) {
    while (*flag == 0) {
    }
}

int main() {
    int* flag = nullptr;
    cudaStream_t other = nullptr;
    cudaMalloc(&flag, sizeof(int));
    cudaMemset(flag, 0, sizeof(int));
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    wait_for<<<1, 1>>>(flag);
    cudaMemsetAsync(flag, 1, sizeof(int), other);
    cudaDeviceSynchronize();
    return verdict() != 0;
}
