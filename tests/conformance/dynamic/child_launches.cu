// flags: -arch=sm_75 -rdc=true
// Kernels that launch kernels: in order, to be forgotten, and as tails.
#include "../core/support.h"

struct Job { int *values; char shift; double scale; };

template <class T> __global__ void append(T *digits, T digit) { *digits = 10 * *digits + digit; }

__global__ void fill(Job job, bool reverses) {
    extern __shared__ int shared[];
    const int t = threadIdx.y * blockDim.x + threadIdx.x, size = blockDim.x * blockDim.y;
    shared[t] = t * job.scale + job.shift + blockIdx.x;
    __syncthreads();
    job.values[blockIdx.x * size + t] = shared[reverses ? size - 1 - t : t];
}

__global__ void total(const int *values, int count, int *sum) {
    for (int i = 0; i < count; i++) *sum += values[i] * (i + 1);
}

__global__ void spread(int *values, int *sum) {
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    fill<<<2, dim3(4, 2), 8 * sizeof(int), cudaStreamFireAndForget>>>(Job{values + 16 * t, (char)t, 1.5}, t % 2);
    if (t == 0) total<<<1, 1, 0, cudaStreamTailLaunch>>>(values, 16 * gridDim.x * blockDim.x, sum);
}

// A child ends only with its own children and tails.
__global__ void nest(long long *digits, int depth) {
    *digits = 10 * *digits + depth;
    if (depth == 1) return;
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 9LL);
    nest<<<1, 1>>>(digits, depth - 1);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 8LL);
    append<<<1, 1>>>(digits, 7LL);
}

__device__ cudaError_t try_launch(int *digits, int threads) {
    append<<<1, threads>>>(digits, 5);
    return cudaPeekAtLastError();
}

__global__ void streams(int *digits, int *out) {
    cudaStream_t first, second;
    cudaEvent_t event;
    out[0] = cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    int *scratch;
    out[1] = cudaMalloc(&scratch, sizeof(int));
    *scratch = 1;
    append<<<1, 1, 0, first>>>(scratch, 2);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event, 0);
    append<<<1, 1, 0, second>>>(scratch, 3);
    cudaMemcpyAsync(out + 2, scratch, sizeof(int), cudaMemcpyDeviceToDevice, second);
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    out[4] = try_launch(digits, 1);
    out[5] = try_launch(digits, 2000);
    out[6] = cudaGetLastError();
    out[7] = cudaGetLastError();
    append<<<0, 1>>>(digits, 6);
    out[8] = cudaGetLastError();
}

int main() {
    int *values = device_zeros<int>(16 * 12), *out = device_zeros<int>(9), *small = device_zeros<int>(1);
    spread<<<3, 4>>>(values, small);
    list("sum", small, 1);
    report("values", values, 16 * 12);

    long long *digits = device_zeros<long long>(1);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    nest<<<1, 1, 0, stream>>>(digits, 3);
    append<<<1, 1, 0, stream>>>(digits, 0LL);
    cudaStreamSynchronize(stream);
    list("order", digits, 1);

    cudaMemset(small, 0, sizeof(int));
    streams<<<1, 1>>>(small, out);
    list("calls", out, 9);
    list("digits", small, 1);
    return finish();
}
