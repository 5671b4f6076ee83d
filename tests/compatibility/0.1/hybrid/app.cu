// Uses every way in which a port meets the runtime. Each result is compared with the same sum made on the host.
#include <cu2cl/interop.hpp>
#include <cufft.h>

#include <cmath>
#include <cstdio>

constexpr int N = 64;

__constant__ int taps[3] = {1, 2, 3};
__device__ int launches;
__managed__ int largest;

struct View {
    int* data;
    int weights[80];
};

__global__ void weigh(View view, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) view.data[i] = view.weights[i] * taps[i % 3];
    if (i == 0) atomicAdd(&launches, 1);
}

template <class T>
__global__ void total(const T* values, T* sum) {
    extern __shared__ int reversed[];
    __shared__ T partial[2];
    reversed[N - 1 - threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    T value = reversed[threadIdx.x] * threadIdx.x;
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x == 0) *sum = partial[0] + partial[1];
}

__global__ void follow(int** rows) {
    largest = max(rows[0][1], rows[1][1]);
    printf("%s %d %.2f\n", "printed", launches, 0.25);
}

template <class F>
__global__ void each(F f) {
    f(threadIdx.x);
}

static void expect(const char* name, bool is_right) { printf("%s %s\n", name, is_right ? "right" : "WRONG"); }

int main() {
    int *memory, **rows, sum = 0, wanted = 0, host[N];
    cudaMalloc(&memory, (N + 1) * sizeof(int));
    cudaMalloc(&rows, 2 * sizeof(int*));
    cudaStream_t stream;
    cudaStreamCreate(&stream);

    View view{memory + 1, {}};
    const int other_taps[3] = {5, 6, 7};
    cudaMemcpyToSymbol(taps, other_taps + 1, sizeof(int), sizeof(int));
    for (int i = 0; i < N; i++) {
        view.weights[i] = i + 10;
        host[i] = (i + 10) * (i % 3 == 1 ? 6 : i % 3 + 1);
        wanted += host[i] * (N - 1 - i);
    }
    cu2cl::interop::launch(weigh, 2, 48, 0, stream)(view, N);
    cu2cl::interop::launch<void(const int*, int*)>(CU2CL_OVERLOADS(total), 1, N, N * sizeof(int), stream)(view.data, memory);
    cudaMemcpy(&sum, memory, sizeof sum, cudaMemcpyDeviceToHost);
    expect("total", sum == wanted);

    int* const starts[2] = {view.data, view.data + 30};
    cudaMemcpy(rows, starts, sizeof starts, cudaMemcpyHostToDevice);
    follow<<<1, 1>>>(rows);
    cudaDeviceSynchronize();
    expect("largest", largest == host[31]);

    cufftComplex *signal, first;
    cudaMalloc(&signal, 8 * sizeof *signal);
    each<<<1, 8>>>([=] __device__(int i) { signal[i] = make_float2(i, 1); });
    cufftHandle plan;
    cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
    cufftExecC2C(plan, signal, signal, CUFFT_FORWARD);
    cudaMemcpy(&first, signal, sizeof first, cudaMemcpyDeviceToHost);
    expect("transform", std::abs(first.x - 28) + std::abs(first.y - 8) < 1e-4f);
    return cudaGetLastError();
}

CU2CL_MODULE(app,
             cu2cl::kernel("weigh", weigh),
             cu2cl::kernel<void(const int*, int*)>("total_int", total<int>),
             cu2cl::variable("taps", taps),
             cu2cl::variable("launches", launches));
