// Under CUDA these kernels never end. The argument chooses one.
#include <cstdio>
#include <cstring>

__global__ void shuffle_against_barrier(int* out) {
    int v = threadIdx.x;
    if (threadIdx.x < 16) v = __shfl_sync(~0u, v, 3);  // waits: barrier
    __syncthreads();                                   // waits: barrier
    out[threadIdx.x] = v;
}

__global__ void vote_against_shuffle(int* out) {
    if (threadIdx.x % 2 == 0) {
        out[threadIdx.x] = __ballot_sync(~0u, 1);  // waits: vote
    } else {
        out[threadIdx.x] = __shfl_down_sync(~0u, threadIdx.x, 1);  // waits: vote
    }
}

int main(int, char** arguments) {
    int* out;
    cudaMalloc(&out, 64 * sizeof(int));
    if (strcmp(arguments[1], "barrier") == 0) shuffle_against_barrier<<<2, 64>>>(out);
    if (strcmp(arguments[1], "vote") == 0) vote_against_shuffle<<<2, 64>>>(out);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
