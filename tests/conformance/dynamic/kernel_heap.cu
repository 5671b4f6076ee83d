// malloc, free, new and delete in kernels.
#include <cstdint>
#include <cstdlib>
#include <new>

#include "../core/support.h"

__device__ int living, own_allocations;

struct Counted {
    int value;
    __device__ Counted(int given = 7) : value(given) { atomicAdd(&living, 1); }
    __device__ ~Counted() { atomicSub(&living, 1); }
};

struct Pooled {
    int value = 3;
    static __device__ void *operator new(size_t bytes) { return atomicAdd(&own_allocations, 1), malloc(bytes); }
    static __device__ void operator delete(void *memory, size_t bytes) {
        atomicAdd(&own_allocations, 100 * (int)bytes);
        free(memory);
    }
};

struct Tree {
    Tree *left = nullptr, *right = nullptr;
    __device__ Tree(int depth) { if (depth > 0) left = new Tree(depth - 1), right = new Tree(depth / 2); }
    __device__ ~Tree() { delete left; delete right; }
    __device__ int count() const { return 1 + (left ? left->count() + right->count() : 0); }
};

__global__ void objects(int n, int *out) {
    int *zeros = new int[n](), *listed = new int[n]{4, 5}, *one = new int(9);
    Counted *many = new Counted[n], *some = new Counted[n]{1, 2}, *single = new Counted(n);
    float(*rows)[3] = new float[n][3];
    Pooled *pooled = new Pooled;
    rows[n - 1][2] = 8;
    out[0] = zeros[n - 1] + 10 * listed[1] + 100 * listed[n - 1] + 1000 * *one;
    out[1] = many[n - 1].value + 10 * some[1].value + 100 * some[2].value + 1000 * single->value;
    out[2] = living;
    out[3] = rows[n - 1][2] + pooled->value + 100 * ((uintptr_t)one % 16);
    delete[] zeros, delete[] listed, delete one, delete[] many, delete[] some, delete single, delete[] rows;
    delete pooled;
    delete (Counted *)nullptr;
    free(nullptr);
    out[4] = living;
    out[5] = own_allocations;
    Tree *tree = new Tree(n);
    out[6] = tree->count();
    delete tree;
}

struct Node { int value; Node *next; };

__global__ void build(Node **lists) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0; i <= t % 9; i++) {
        char *scratch = (char *)malloc(1 + 37 * ((t + i) % 23));
        memset(scratch, t, 1 + 37 * ((t + i) % 23));
        lists[t] = new Node{t * i + scratch[37 * ((t + i) % 23)], lists[t]};
        free(scratch);
    }
}

__global__ void consume(Node **lists, int *out) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ int *sums;
    if (threadIdx.x == 0) sums = (int *)malloc(blockDim.x * sizeof(int));
    __syncthreads();
    sums[threadIdx.x] = 0;
    while (Node *node = lists[t]) {
        sums[threadIdx.x] += node->value;
        lists[t] = node->next;
        delete node;
    }
    __syncthreads();
    out[t] = sums[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) free(sums);
}

// What is freed comes back, and what is too large is refused.
__global__ void extremes(size_t heap, int *out) {
    int served = 0;
    for (int i = 0; i < 40; i++) {
        volatile char *large = (char *)malloc(heap / 3 + 4096 * i + 1);
        if (large) large[heap / 3] = 1, served += large[heap / 3];
        free((void *)large);
    }
    out[0] = served;
    void *volatile none = malloc(4 * heap);
    out[1] = none == nullptr;
    none = malloc(~(size_t)0 / 2);
    out[2] = none == nullptr;
}

int main() {
    size_t heap;
    cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    printf("heap: %zu\n", heap);
    printf("set: %d\n", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    int *out = device_zeros<int>(512);
    objects<<<1, 1>>>(5, out);
    list("objects", out, 7);
    Node **lists = device_zeros<Node *>(512);
    build<<<8, 64>>>(lists);
    consume<<<8, 64>>>(lists, out);
    report("lists", out, 512);
    extremes<<<1, 1>>>(32 << 20, out);
    list("extremes", out, 3);
    printf("set too late: %d\n", cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    cudaGetLastError();
    return finish();
}
