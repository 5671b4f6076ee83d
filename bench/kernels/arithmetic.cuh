// Kernels that arithmetic limits.
#pragma once

#include "harness.cuh"

constexpr int TILE = 16;

__global__ void tiledProduct(float* c, const float* a, const float* b, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

inline double runTiledProduct(int side) {
    const int n = side / 4;
    Array<float> c(n * n), a(n * n, -1, 1), b(n * n, -1, 1);
    const dim3 grid(n / TILE, n / TILE);
    const double time = timeOf([&] { tiledProduct<<<grid, dim3(TILE, TILE)>>>(c.device, a.device, b.device, n); });
    expect(c, 2e-4, [&](int at) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += static_cast<double>(a[at / n * n + k]) * b[k * n + at % n];
        return sum;
    });
    return time;
}

constexpr float SOFTENING = 0.01f;

// A body is a position, and its mass in w.
__global__ void accelerate(float4* accelerations, const float4* bodies, int n) {
    __shared__ float4 others[THREADS];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 own = bodies[i], sum = make_float4(0, 0, 0, 0);
    for (int start = 0; start < n; start += blockDim.x) {
        others[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < blockDim.x; k++) {
            float dx = others[k].x - own.x, dy = others[k].y - own.y, dz = others[k].z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
            float pull = others[k].w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    accelerations[i] = sum;
}

inline double runBodies(int side) {
    const int n = blocksFor(side * side / 512) * THREADS;
    Array<float> accelerations(4 * n), bodies(4 * n, 0, 1);
    const double time = timeOf([&] {
        accelerate<<<n / THREADS, THREADS>>>(reinterpret_cast<float4*>(accelerations.device),
                                             reinterpret_cast<float4*>(bodies.device), n);
    });
    // Terms of either sign cancel, so the error goes with their number.
    expect(
        accelerations, 1e-4,
        [&](int at) {
            const int axis = at % 4, own = at - axis;
            double sum = 0;
            for (int other = 0; other < 4 * n && axis < 3; other += 4) {
                double squared = SOFTENING;
                for (int k = 0; k < 3; k++) squared += std::pow(bodies[other + k] - bodies[own + k], 2);
                sum += (bodies[other + axis] - bodies[at]) * bodies[other + 3] / (squared * std::sqrt(squared));
            }
            return sum;
        },
        n);
    return time;
}

constexpr int RADIUS = 3, TAPS = 2 * RADIUS + 1;
__constant__ float weights[TAPS * TAPS];

__global__ void convolve(float* out, const float* in, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = 0; dy < TAPS; dy++) {
        for (int dx = 0; dx < TAPS; dx++) {
            int row = min(max(y + dy - RADIUS, 0), height - 1), column = min(max(x + dx - RADIUS, 0), width - 1);
            sum += weights[dy * TAPS + dx] * in[row * width + column];
        }
    }
    out[y * width + x] = sum;
}

inline double runConvolution(int side) {
    Array<float> out(side * side), in(side * side, -1, 1);
    const std::vector<float> taps = randomValues<float>(TAPS * TAPS, -1, 1);
    check(cudaMemcpyToSymbol(weights, taps.data(), taps.size() * sizeof(float)));
    const dim3 grid(blocksFor(side, 32), blocksFor(side, 8));
    const double time = timeOf([&] { convolve<<<grid, dim3(32, 8)>>>(out.device, in.device, side, side); });
    expect(out, 1e-5, [&](int at) {
        const auto inside = [&](int position) { return std::clamp(position - RADIUS, 0, side - 1); };
        double sum = 0;
        for (int k = 0; k < TAPS * TAPS; k++)
            sum +=
                static_cast<double>(taps[k]) * in[inside(at / side + k / TAPS) * side + inside(at % side + k % TAPS)];
        return sum;
    });
    return time;
}

constexpr float RATE = 0.02f, VOLATILITY = 0.3f;

__device__ float normalShare(float x) { return 0.5f * erfcf(-0.70710678f * x); }

__global__ void blackScholes(float* calls, const float* prices, const float* strikes, const float* years, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float spread = VOLATILITY * sqrtf(years[i]);
    float d = (logf(prices[i] / strikes[i]) + (RATE + 0.5f * VOLATILITY * VOLATILITY) * years[i]) / spread;
    calls[i] = prices[i] * normalShare(d) - strikes[i] * expf(-RATE * years[i]) * normalShare(d - spread);
}

inline double runBlackScholes(int side) {
    const int n = side * side / 2;
    Array<float> calls(n), prices(n, 5, 30), strikes(n, 1, 100), years(n, 0.25, 10);
    const double time = timeOf(
        [&] { blackScholes<<<blocksFor(n), THREADS>>>(calls.device, prices.device, strikes.device, years.device, n); });
    expect(calls, 2e-5, [&](int i) {
        const auto share = [](double x) { return 0.5 * std::erfc(-x / std::sqrt(2.0)); };
        const double price = prices[i], time = years[i], spread = VOLATILITY * std::sqrt(time);
        const double d = (std::log(price / strikes[i]) + RATE * time) / spread + spread / 2;
        return price * share(d) - strikes[i] * std::exp(-RATE * time) * share(d - spread);
    });
    return time;
}
