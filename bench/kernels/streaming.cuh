// Kernels that memory limits.
#pragma once

#include "harness.cuh"

__global__ void triad(float* a, const float* b, const float* c, float scale, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = b[i] + scale * c[i];
}

inline double runTriad(int side) {
    const int n = side * side;
    Array<float> a(n), b(n, -1, 1), c(n, -1, 1);
    const double time = timeOf([&] { triad<<<blocksFor(n), THREADS>>>(a.device, b.device, c.device, 3, n); });
    expect(a, 1e-6, [&](int i) { return b[i] + 3.0 * c[i]; });
    return time;
}

__global__ void stencil(float* out, const float* in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int at = y * width + x;
    out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
}

inline double runStencil(int side) {
    Array<float> out(side * side), in(side * side, -1, 1);
    const dim3 grid(blocksFor(side, 32), blocksFor(side, 8));
    const double time = timeOf([&] { stencil<<<grid, dim3(32, 8)>>>(out.device, in.device, side, side); });
    expect(out, 1e-6, [&](int at) {
        const int x = at % side, y = at / side;
        if (std::min(x, y) == 0 || std::max(x, y) == side - 1) return 0.0;
        return 0.5 * in[at] + 0.125 * (0.0 + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
    });
    return time;
}

__global__ void transpose(float* out, const float* in, int side) {
    __shared__ float tile[32][33];
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        tile[row][threadIdx.x] = in[(top + row) * side + left + threadIdx.x];
    __syncthreads();
    for (int row = threadIdx.y; row < 32; row += blockDim.y)
        out[(left + row) * side + top + threadIdx.x] = tile[threadIdx.x][row];
}

inline double runTranspose(int side) {
    Array<float> out(side * side), in(side * side, -1, 1);
    const dim3 grid(side / 32, side / 32);
    const double time = timeOf([&] { transpose<<<grid, dim3(32, 8)>>>(out.device, in.device, side); });
    expect(out, 0, [&](int at) { return in[at % side * side + at / side]; });
    return time;
}

// Compressed rows, one for each thread.
__global__ void sparseProduct(float* y, const int* starts, const int* columns, const float* values, const float* x,
                              int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
    y[row] = sum;
}

inline double runSparseProduct(int side) {
    const int rows = side * side / 32;
    std::vector<int> ends{0};
    for (int length : randomValues<int>(rows, 1, 32)) ends.push_back(ends.back() + length);
    Array<int> starts(ends), columns(ends.back(), 0, rows);
    Array<float> y(rows), values(ends.back(), -1, 1), x(rows, -1, 1);
    const double time = timeOf([&] {
        sparseProduct<<<blocksFor(rows), THREADS>>>(y.device, starts.device, columns.device, values.device, x.device,
                                                    rows);
    });
    expect(y, 1e-5, [&](int row) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += static_cast<double>(values[k]) * x[columns[k]];
        return sum;
    });
    return time;
}

constexpr int BINS = 256;

__global__ void histogram(unsigned* counts, const unsigned char* bytes, int n) {
    __shared__ unsigned own[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&counts[bin], own[bin]);
}

inline double runHistogram(int side) {
    const int n = side * side * 4;
    Array<unsigned char> bytes(n, 0, BINS);
    Array<unsigned> counts(BINS);
    const auto launch = [&] { histogram<<<blocksFor(n / 128), THREADS>>>(counts.device, bytes.device, n); };
    const double time = timeOf(launch);
    check(cudaMemset(counts.device, 0, BINS * sizeof(unsigned)));
    launch();
    std::vector<unsigned> wanted(BINS);
    for (unsigned char byte : bytes.host) wanted[byte]++;
    expect(counts, 0, [&](int bin) { return wanted[bin]; });
    return time;
}
