// Each way in which a pointer can travel through a kernel before it is stored.
#include <cstdint>

#include "../core/support.h"

struct Base {
    int tag;
};
struct Other {
    float weight;
};
struct Item : Base, Other {
    float4 vector;
    int grid[2][3];
};

struct Cursor {
    int *at;
    __device__ int &next() { return *at++; }
    __device__ Cursor operator-(long long count) const { return {at - count}; }
};

__device__ void retreat(int *&pointer, long long count) { pointer -= count; }
__device__ const int *either(const int *a, const int *b, bool first) { return first ? a : b; }

__global__ void routes(int *__restrict__ const data, Item *items, long long far, bool yes, const void **out) {
    __shared__ int *common;
    __shared__ int tile[4];
    if (threadIdx.x >= 3) return;
    tile[threadIdx.x] = data[threadIdx.x];
    if (threadIdx.x == 1) common = data - far;
    __syncthreads();
    int *const own = data + threadIdx.x, *const back = own - far;
    *own += tile[2 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x != 0) return;

    int n = 0;
    out[n++] = common;
    out[n++] = back;
    int *moved = data;
    retreat(moved, far);
    out[n++] = moved++;
    out[n++] = --moved + 2;
    int *several[2] = {data - far, nullptr};
    out[n++] = several[!yes];
    Cursor cursor{data + 4};
    cursor.next() = 50;
    out[n++] = &cursor.next();
    out[n++] = (cursor - far).at;
    const auto shift = [&](int by) { return by + data - far; };
    out[n++] = shift(3);
    out[n++] = yes ? (data[3]++, data - far) : nullptr;
    const int *anywhere = either(data, tile, yes);
    data[6] = *anywhere + *either(data, tile, !yes);
    out[n++] = anywhere - far;
    switch (far & 3) {
    case 0: {
        int *inner = data + 8;
        *inner = 80;
        out[n++] = inner;
        break;
    }
    default: out[n++] = nullptr;
    }
    atomicExch((unsigned long long *)&out[n++], (unsigned long long)(data - far));

    Item *biased = items - far / 16;
    out[n++] = static_cast<Other *>(biased + 1);
    out[n++] = &biased->vector.z;
    out[n++] = biased[1].grid[1];
    out[n++] = &biased->grid[1][2] + 1;
    biased[far / 16 + 1].vector.y = 2;
    data[7] = items[1].vector.y;
}

// Whichever comes first in memory, the other may start at its end.
__managed__ int left[128], right[128];

__global__ void count_down(int *begin, int *end, int *one_based) {
    for (int *at = end; at != begin; --at) at[-1] += end - at + 1;
    one_based[1] += 1000;
}

int main() {
    int *data = upload(std::vector<int>{1, 2, 30, 4, 5, 6, 7, 8, 9});
    Item *items = device_zeros<Item>(2);
    const void **out = device_zeros<const void *>(16);
    routes<<<1, 4>>>(data, items, 1LL << 31, true, out);
    const std::vector<const void *> stored = download(out, 16);
    for (int i = 0; i < 16; ++i) {
        printf("%d: %lld\n", i, (long long)((uintptr_t)stored[i] - (i < 12 ? (uintptr_t)data : (uintptr_t)items)));
    }
    list("data", data, 9);

    count_down<<<1, 1>>>(left, left + 128, right - 1);
    count_down<<<1, 1>>>(right, right + 128, left - 1);
    cudaDeviceSynchronize();
    printf("managed: %d %d %d %d\n", left[0], left[127], right[0], right[127]);
    return finish();
}
