// Each kernel is followed by the loop that one would write for a single core.
#pragma once

#include "harness.cuh"

constexpr int TAPS = 16, TILE = 16;

__global__ void mix(float* out, const float* a, const float* b, float gain, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = gain * a[i] + b[i];
}

PLAIN mixLoop(float* ONLY out, const float* ONLY a, const float* ONLY b, float gain, int n) {
    for (int i = 0; i < n; i++) out[i] = gain * a[i] + b[i];
}

__global__ void heterodyne(float* out, const float* x, const float* carrier, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float2 a = ((const float2*)x)[i], b = ((const float2*)carrier)[i];
        ((float2*)out)[i] = make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    }
}

PLAIN heterodyneLoop(float* ONLY out, const float* ONLY x, const float* ONLY carrier, int n) {
    for (int i = 0; i < n; i++) {
        float2 a = ((const float2*)x)[i], b = ((const float2*)carrier)[i];
        ((float2*)out)[i] = make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
    }
}

__global__ void firTiled(float* y, const float* x, const float* h, int n) {
    __shared__ float tile[THREADS + TAPS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    tile[t] = i < n ? x[i] : 0.0f;
    if (t < TAPS) tile[THREADS + t] = i + THREADS < n ? x[i + THREADS] : 0.0f;
    __syncthreads();
    if (i >= n - TAPS) return;
    float sum = 0.0f;
    for (int k = 0; k < TAPS; k++) sum += h[k] * tile[t + k];
    y[i] = sum;
}

PLAIN firTiledLoop(float* ONLY y, const float* ONLY x, const float* ONLY h, int n) {
    for (int i = 0; i < n - TAPS; i++) {
        float sum = 0.0f;
        for (int k = 0; k < TAPS; k++) sum += h[k] * x[i + k];
        y[i] = sum;
    }
}

__global__ void laplace(float* out, const float* in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int i = y * width + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i];
}

PLAIN laplaceLoop(float* ONLY out, const float* ONLY in, int width, int height) {
    for (int y = 1; y < height - 1; y++) {
        for (int i = y * width + 1; i < (y + 1) * width - 1; i++)
            out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4.0f * in[i];
    }
}

__global__ void window(float* out, const float* in, const float* across, const float* down, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= width * height) return;
    out[i] = in[i] * across[i % width] * down[i / width];
}

PLAIN windowLoop(float* ONLY out, const float* ONLY in, const float* ONLY across, const float* ONLY down, int width,
                 int height) {
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) out[y * width + x] = in[y * width + x] * across[x] * down[y];
    }
}

__global__ void cornerTurn(float* out, const float* in, int width, int height) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < height && y < width) out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

PLAIN cornerTurnLoop(float* ONLY out, const float* ONLY in, int width, int height) {
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) out[x * height + y] = in[y * width + x];
    }
}

__global__ void dotTree(float* total, const float* a, const float* b, int n) {
    __shared__ float partial[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0.0f;
    while (i < n) {
        sum += a[i] * b[i];
        i += blockDim.x * gridDim.x;
    }
    partial[threadIdx.x] = sum;
    __syncthreads();
    int half = blockDim.x / 2;
    while (half != 0) {
        if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
        __syncthreads();
        half /= 2;
    }
    if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

PLAIN dotTreeLoop(float* ONLY total, const float* ONLY a, const float* ONLY b, int n) {
    float sum = 0.0f;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    *total = sum;
}

__global__ void blockPeaks(float* peaks, const float* x, int n) {
    __shared__ float best[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    best[t] = i < n ? fabsf(x[i]) : 0.0f;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (t < stride) best[t] = fmaxf(best[t], best[t + stride]);
        __syncthreads();
    }
    if (t == 0) peaks[blockIdx.x] = best[0];
}

PLAIN blockPeaksLoop(float* ONLY peaks, const float* ONLY x, int n) {
    for (int first = 0; first < n; first += THREADS) {
        float best = 0.0f;
        for (int i = first, end = clampTo(n, 0, first + THREADS); i < end; i++) best = fmaxf(best, fabsf(x[i]));
        peaks[first / THREADS] = best;
    }
}

__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void energy(float* total, const float* x, int n) {
    __shared__ float sums[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sum = warpSum(i < n ? x[i] * x[i] : 0.0f);
    if (lane == 0) sums[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warpSum(lane < blockDim.x / 32 ? sums[lane] : 0.0f);
        if (lane == 0) atomicAdd(total, sum);
    }
}

PLAIN energyLoop(float* ONLY total, const float* ONLY x, int n) {
    float sum = 0.0f;
    for (int i = 0; i < n; i++) sum += x[i] * x[i];
    *total = sum;
}

// A warp for each row.
__global__ void beamform(float* beams, const float* weights, const float* x, int width, int height) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x & 31;
    if (row >= height) return;
    float sum = 0.0f;
    for (int k = lane; k < width; k += 32) sum += weights[row * width + k] * x[k];
    sum = warpSum(sum);
    if (lane == 0) beams[row] = sum;
}

PLAIN beamformLoop(float* ONLY beams, const float* ONLY weights, const float* ONLY x, int width, int height) {
    for (int row = 0; row < height; row++) {
        float sum = 0.0f;
        for (int k = 0; k < width; k++) sum += weights[row * width + k] * x[k];
        beams[row] = sum;
    }
}
