// Each kernel is followed by the loop that one would write for a single core.
#pragma once

#include <cstdint>

#include "floats.cuh"

__global__ void threshold(uint8_t* out, const uint8_t* in, int level, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = in[y * width + x] > level ? 255 : 0;
}

PLAIN thresholdLoop(uint8_t* ONLY out, const uint8_t* ONLY in, int level, int width, int height) {
    for (int i = 0; i < width * height; i++) out[i] = in[i] > level ? 255 : 0;
}

__global__ void blend(uint8_t* out, const uint8_t* a, const uint8_t* b, int alpha, int n) {
    size_t stride = blockDim.x * gridDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        out[i] = (alpha * a[i] + (256 - alpha) * b[i]) >> 8;
}

PLAIN blendLoop(uint8_t* ONLY out, const uint8_t* ONLY a, const uint8_t* ONLY b, int alpha, int n) {
    for (int i = 0; i < n; i++) out[i] = (alpha * a[i] + (256 - alpha) * b[i]) >> 8;
}

__global__ void grey(uint8_t* out, const uint8_t* rgb, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

PLAIN greyLoop(uint8_t* ONLY out, const uint8_t* ONLY rgb, int n) {
    for (int i = 0; i < n; i++) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

__global__ void boxBlur(uint8_t* out, const uint8_t* in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++)
            sum += in[clampTo(y + dy, 0, height - 1) * width + clampTo(x + dx, 0, width - 1)];
    }
    out[y * width + x] = sum / 9;
}

PLAIN boxBlurLoop(uint8_t* ONLY out, const uint8_t* ONLY in, int width, int height) {
    for (int y = 0; y < height; y++) {
        const uint8_t *above = in + clampTo(y - 1, 0, y) * width, *row = in + y * width;
        const uint8_t* below = in + clampTo(y + 1, 0, height - 1) * width;
        for (int x = 0; x < width; x++) {
            const int left = x > 0 ? x - 1 : x, right = x + 1 < width ? x + 1 : x;
            out[y * width + x] = (above[left] + above[x] + above[right] + row[left] + row[x] + row[right] +
                                  below[left] + below[x] + below[right]) /
                                 9;
        }
    }
}

__host__ __device__ inline uint8_t gradientAt(const uint8_t* p, int width) {
    int across = p[1 - width] + 2 * p[1] + p[width + 1] - p[-1 - width] - 2 * p[-1] - p[width - 1];
    int down = p[width - 1] + 2 * p[width] + p[width + 1] - p[-1 - width] - 2 * p[-width] - p[1 - width];
    return clampTo(abs(across) + abs(down), 0, 255);
}

__global__ void sobel(uint8_t* out, const uint8_t* in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1) out[y * width + x] = gradientAt(in + y * width + x, width);
}

PLAIN sobelLoop(uint8_t* ONLY out, const uint8_t* ONLY in, int width, int height) {
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) out[y * width + x] = gradientAt(in + y * width + x, width);
    }
}

__global__ void addSaturated(int16_t* out, const int16_t* a, const int16_t* b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = max(-32768, min(32767, a[i] + b[i]));
}

PLAIN addSaturatedLoop(int16_t* ONLY out, const int16_t* ONLY a, const int16_t* ONLY b, int n) {
    for (int i = 0; i < n; i++) out[i] = clampTo(a[i] + b[i], -32768, 32767);
}

__global__ void firQ15Tiled(int16_t* y, const int16_t* x, const int16_t* h, int n) {
    __shared__ int16_t tile[THREADS + TAPS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    tile[t] = i < n ? x[i] : 0;
    if (t >= blockDim.x - TAPS) tile[t + TAPS] = i + TAPS < n ? x[i + TAPS] : 0;
    __syncthreads();
    int sum = 0;
    for (int k = 0; k < TAPS; k++) sum += h[k] * tile[t + k];
    if (i < n - TAPS) y[i] = sum >> 15;
}

PLAIN firQ15TiledLoop(int16_t* ONLY y, const int16_t* ONLY x, const int16_t* ONLY h, int n) {
    for (int i = 0; i < n - TAPS; i++) {
        int sum = 0;
        for (int k = 0; k < TAPS; k++) sum += h[k] * x[i + k];
        y[i] = sum >> 15;
    }
}

__global__ void firCausal(int16_t* y, const int16_t* x, const int16_t* h, int taps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int sum = 0;
    for (int k = 0; k < taps; k++) {
        if (i - k >= 0) sum += h[k] * x[i - k];
    }
    y[i] = sum >> 15;
}

PLAIN firCausalLoop(int16_t* ONLY y, const int16_t* ONLY x, const int16_t* ONLY h, int taps, int n) {
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int k = 0, end = clampTo(taps, 0, i + 1); k < end; k++) sum += h[k] * x[i - k];
        y[i] = sum >> 15;
    }
}

__global__ void histogram(unsigned* bins, const uint8_t* in, int n) {
    __shared__ unsigned own[256];
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}

PLAIN histogramLoop(unsigned* ONLY bins, const uint8_t* ONLY in, int n) {
    for (int i = 0; i < n; i++) bins[in[i]]++;
}

__global__ void countAbove(int* count, const int16_t* x, int level, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] > level) atomicAdd(count, 1);
}

PLAIN countAboveLoop(int* ONLY count, const int16_t* ONLY x, int level, int n) {
    int found = 0;
    for (int i = 0; i < n; i++) found += x[i] > level;
    *count = found;
}

__global__ void sumOfDifferences(int* total, const uint8_t* a, const uint8_t* b, int n) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += abs(a[i] - b[i]);
    for (int distance = 16; distance > 0; distance >>= 1) sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

PLAIN sumOfDifferencesLoop(int* ONLY total, const uint8_t* ONLY a, const uint8_t* ONLY b, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += abs(a[i] - b[i]);
    *total = sum;
}

__global__ void blockSums(int* sums, const int* x, int n) {
    __shared__ int partial[THREADS];
    unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (t < stride) partial[t] += partial[t + stride];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

PLAIN blockSumsLoop(int* ONLY sums, const int* ONLY x, int n) {
    for (int first = 0; first < n; first += THREADS) {
        int sum = 0;
        for (int i = first, end = clampTo(n, 0, first + THREADS); i < end; i++) sum += x[i];
        sums[first / THREADS] = sum;
    }
}
