// The k-th law as it is often written. pow(x, 2) makes the magnitude a double.
#pragma once

#include "harness.cuh"

#define K 0.1f

__global__ void kthLaw(float2* out, const float2* spectrum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float2 c = spectrum[i];
        float magnitude = sqrt(pow(c.x, 2) + pow(c.y, 2));
        float m = powf(magnitude, K), a = atan2f(c.y, c.x);
        out[i] = make_float2(m * cosf(a), m * sinf(a));
    }
}

inline double runKthLaw(int side) {
    const int n = side * side / 2;
    Array<float> out(2 * n), in(2 * n, -100, 100);
    const double time = timeOf([&] {
        kthLaw<<<blocksFor(n), THREADS>>>(reinterpret_cast<float2*>(out.device), reinterpret_cast<float2*>(in.device),
                                          n);
    });
    expect(out, 2e-6, [&](int at) { return in[at] * std::pow(std::hypot(1.0 * in[at], 1.0 * in[at ^ 1]), K - 1.0); });
    return time;
}
