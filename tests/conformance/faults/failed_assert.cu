// A failed assert stops its thread, and every later call reports it.
#include <cassert>
#include <cstdio>

__device__ int checked(int index, int n) {
    assert(index < n);
    return index;
}

__global__ void fill(int *out, int n) {
    int i = checked(threadIdx.x, n);
    if (i >= n) printf("thread %d went on\n", i);
    out[i] = i;
}

int main() {
    int *d, h[4];
    cudaMalloc(&d, sizeof h);
    fill<<<1, 4>>>(d, 4);
    printf("holds: %d\n", cudaDeviceSynchronize());
    fill<<<1, 4>>>(d, 3);
    cudaError_t status = cudaDeviceSynchronize();
    printf("fails: %d %s: %s\n", status, cudaGetErrorName(status), cudaGetErrorString(status));
    printf("last error %d", cudaGetLastError());
    printf(", copy %d", cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost));
    printf(", allocation %d\n", cudaMalloc(&d, 4));
    return 0;
}
