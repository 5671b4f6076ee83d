// Kernels that leave a compiler nothing to return to. Each is an error of CUDA's, and the device works after a reset.
#include <initializer_list>

#include "check.h"

constexpr size_t stride = 1 << 24;

struct Node {
    Node* next;
    int visits;
};

__device__ void put(int* first, int* second) { first[threadIdx.x] = second[threadIdx.x] = 1; }
__device__ int get(const int* place) { return *place; }
__device__ __noinline__ void run_on(int* data) {
    for (size_t i = 0;; i += stride) data[i] = sinf(data[i]);
}

__global__ void count_down(int* data) {
    for (size_t i = 0; i >= 0; --i) data[i * stride] += 1;
}
__global__ void chase(int* data) {
    for (Node* node = (Node*)data;; node = node->next) atomicAdd(&node->visits, 1);
}
__global__ void in_helper(int* data) {
    if (data[1] == 0) run_on(data);
    data[2] = 2;
}
__global__ void with_barriers(int* data) {
    __shared__ int tile[4];
    for (size_t i = 0;; i += stride) {
        tile[threadIdx.x] = data[i];
        __syncthreads();
        data[i + 1] = tile[3 - threadIdx.x];
        __syncthreads();
    }
}
__global__ void in_switch(int* data) {
    for (size_t i = 0, state = data[1];; i += stride) {
        switch (state) {
        case 0: state = data[i] & 1; break;
        case 1: state = data[i + 1] + 2; break;
        case 2: data[i] = 5, state = data[3]; break;
        case 3: data[i + 2] *= 3, state = data[4]; break;
        case 4: data[i + 3] ^= 9, state = data[5]; break;
        default: state = data[6];
        }
    }
}
__global__ void null_store(int* data) { put(data, nullptr); }
__global__ void null_load(int* data) { *data = get(nullptr); }
__global__ void null_member(int* data) {
    const struct {
        int* place;
    } zeroed = {};
    put(zeroed.place, data);
}
__global__ void valid(int* data) { data[blockIdx.x] = 7; }

int* fresh_memory() {
    int* data = nullptr;
    cudaDeviceReset();
    CHECK(cudaMalloc(&data, 4096) == cudaSuccess && cudaMemset(data, 0, 4096) == cudaSuccess);
    return data;
}

int main() {
    for (const auto kernel : {count_down, chase, in_helper, with_barriers, in_switch, null_store, null_load, null_member}) {
        kernel<<<50, 4>>>(fresh_memory());
        CHECK(cudaDeviceSynchronize() != cudaSuccess);
        cudaGetLastError();
    }
    int* data = fresh_memory();
    valid<<<50, 1>>>(data);
    int last = 0;
    CHECK(cudaMemcpy(&last, data + 49, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess && last == 7);
    return verdict();
}
