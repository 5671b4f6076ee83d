// Kernels that hand buffers on, and some that only seem to. With an argument, it also reads what lies between them.
#include <vector>

#include "check.h"

constexpr int width = 21, height = 10, n = width * height, spare = 50;

__constant__ int gain = 3;

__global__ void produce(int* mid, const int* in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    if (in[i] % 2 == 0) {
        mid[i] = in[i] * gain;
    } else {
        mid[i] = -in[i];
    }
}

__global__ void bump(int* mid, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) mid[i] += 5;
}

__global__ void consume(int* out, const int* mid, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = 2 * mid[i];
}

__global__ void paint(int2* field, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    field[y * w + x].x = x;
    field[y * w + x].y = y;
}

__global__ void shade(int* out, const int2* field, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[x + y * w] = 100 * field[x + y * w].y + field[x + y * w].x;
}

__global__ void ramp(int* out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = i;
}

__global__ void next_one(int* out, const int* in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = in[(i + 1) % count];
}

__global__ void thirds(int* out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && i % 3 == 0) out[i] = -1;
}

__global__ void twice(int* out, const int* in, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = 2 * in[i];
}

int* fresh(int elements = n + spare) {
    int* data = nullptr;
    cudaMalloc(&data, elements * sizeof(int));
    cudaMemset(data, 0, elements * sizeof(int));
    return data;
}

template <class Rule>
bool follows(const int* data, Rule rule) {
    std::vector<int> found(n);
    if (cudaMemcpy(found.data(), data, n * sizeof(int), cudaMemcpyDeviceToHost) != cudaSuccess) return false;
    for (int i = 0; i < n; ++i) {
        if (found[i] != rule(i)) return false;
    }
    return true;
}

int main(int argc, char**) {
    int *in = fresh(), *mid = fresh(), *out = fresh(), *other = fresh();
    int2* field = reinterpret_cast<int2*>(fresh(2 * n));
    const auto bumped = [](int i) { return (i % 2 == 0 ? 3 * i : -i) + 5; };
    ramp<<<4, 64>>>(in, n);
    cudaDeviceSynchronize();

    for (int frame = 0; frame < 3; ++frame) {
        produce<<<4, 64>>>(mid, in, n);
        CHECK(cudaGetLastError() == cudaSuccess);
        bump<<<4, 64>>>(mid, n);
        consume<<<4, 64>>>(out, mid, n);
        CHECK(follows(out, [&](int i) { return 2 * bumped(i); }));

        paint<<<dim3(3, 2), dim3(8, 8)>>>(field, width, height);
        shade<<<dim3(3, 2), dim3(8, 8)>>>(out, field, width, height);
        CHECK(follows(out, [](int i) { return i / width * 100 + i % width; }));
    }
    if (argc > 1) CHECK(follows(mid, bumped));

    // A neighbour's element, fewer elements, other elements, and only some of them.
    ramp<<<4, 64>>>(other, n);
    next_one<<<4, 64>>>(out, other, n);
    CHECK(follows(out, [](int i) { return (i + 1) % n; }));
    cudaMemset(other, 0, (n + spare) * sizeof(int));
    ramp<<<4, 64>>>(other, 100);
    twice<<<4, 64>>>(out, other, n);
    CHECK(follows(out, [](int i) { return i < 100 ? 2 * i : 0; }));
    ramp<<<4, 64>>>(other, n);
    twice<<<4, 64>>>(out, other + 1, n);
    CHECK(follows(out, [](int i) { return i + 1 < n ? 2 * (i + 1) : 0; }));
    thirds<<<4, 64>>>(other, n);
    twice<<<4, 64>>>(out, other, n);
    CHECK(follows(out, [](int i) { return i % 3 == 0 ? -2 : 2 * i; }));
    return verdict() != 0;
}
