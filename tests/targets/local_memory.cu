// A DSP gives out its local memory for each launch, so what other kernels need does not count.
#include <cstdio>

constexpr int KIB = 1024, THREADS = 4;

// Fills the memory with ones, and counts those that another thread wrote.
__device__ void count(char* bytes, int size, int* total) {
    for (int i = threadIdx.x; i < size; i += THREADS) bytes[i] = 1;
    __syncthreads();
    int sum = 0;
    for (int i = THREADS - 1 - threadIdx.x; i < size; i += THREADS) sum += bytes[i];
    atomicAdd(total, sum);
}

__global__ void count_dynamic(int size, int* total) {
    extern __shared__ char bytes[];
    count(bytes, size, total);
}

template <int id>
__global__ void count_static(int* total) {
    __shared__ char bytes[48 * KIB];
    count(bytes, sizeof bytes, total);
}

template <int kernels>
void launch_static(int* total) {
    count_static<kernels><<<1, THREADS>>>(total);
    if constexpr (kernels > 1) launch_static<kernels - 1>(total);
}

void report(const char* what, int* total) {
    const bool is_refused = cudaGetLastError() != cudaSuccess;
    int counted = 0;
    cudaMemcpy(&counted, total, sizeof counted, cudaMemcpyDeviceToHost);
    cudaMemset(total, 0, sizeof counted);
    printf("%s: %s, %d KiB counted\n", what, is_refused ? "refused" : "ran", counted / KIB);
}

void run_dynamic(const char* what, int size, int* total) {
    cudaFuncSetAttribute(count_dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, size);
    count_dynamic<<<1, THREADS, size>>>(size, total);
    report(what, total);
}

int main() {
    int* total;
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    run_dynamic("767 KiB", 767 * KIB, total);
    run_dynamic("2 KiB", 2 * KIB, total);
    run_dynamic("769 KiB", 769 * KIB, total);
    launch_static<20>(total);
    report("20 kernels of 48 KiB", total);
}
