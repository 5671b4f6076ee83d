#include <cstdio>
#include <cub/block/block_reduce.cuh>

extern "C" int has_device(void);

__global__ void sumOfSquares(int* total) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ Reduce::TempStorage storage;
    const int n = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int sum = Reduce(storage).Sum(n * n);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

int main() {
    if (!has_device()) return 1;
    int sum = 0, *total;
    cudaMalloc(&total, sizeof sum);
    cudaMemset(total, 0, sizeof sum);
    sumOfSquares<<<2, 64>>>(total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d\n", sum);
    return cudaFree(total);
}
