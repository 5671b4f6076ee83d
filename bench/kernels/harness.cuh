// Random device arrays, timing, and checks against the host.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

#include "../timing.hpp"

constexpr int THREADS = 256;

inline int blocksFor(int items, int threads = THREADS) { return (items + threads - 1) / threads; }

inline void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}

inline std::mt19937& generator() {
    static std::mt19937 seeded(1);
    return seeded;
}

template <class T>
std::vector<T> randomValues(size_t count, double low, double high) {
    std::vector<T> values(count);
    // Drawing them all would take longer than the benchmarks, so they repeat, with a prime period.
    constexpr size_t period = 1000003;
    for (size_t i = 0; i < count; i++)
        values[i] =
            i < period ? static_cast<T>(low + (high - low) * (generator()() / 4294967296.0)) : values[i - period];
    return values;
}

template <class T>
class Array {
public:
    explicit Array(std::vector<T> values) : host(std::move(values)) {
        check(cudaMalloc(&device, host.size() * sizeof(T)));
        check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    }
    explicit Array(size_t count) : Array(std::vector<T>(count)) {}
    Array(size_t count, double low, double high) : Array(randomValues<T>(count, low, high)) {}
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { cudaFree(device); }

    void fetch() { check(cudaMemcpy(host.data(), device, host.size() * sizeof(T), cudaMemcpyDeviceToHost)); }
    T operator[](size_t index) const { return host[index]; }

    std::vector<T> host;
    T* device = nullptr;
};

// Microseconds for one launch: the median of 11 batches, each long enough to hide the wait at its end.
template <class Launch>
double timeOf(Launch launch) {
    const auto batch = [&](int launches) {
        return cu2cl::bench::microseconds_of([&] {
            for (int i = 0; i < launches; i++) launch();
            check(cudaGetLastError());
            check(cudaDeviceSynchronize());
        });
    };
    batch(2);
    const int launches = static_cast<int>(20000 / batch(1)) + 1;
    std::vector<double> samples;
    for (int i = 0; i < 11; i++) samples.push_back(batch(launches) / launches);
    return cu2cl::bench::median(samples);
}

// Compares both ends and 1,000 random elements with `reference(index)`, which the host computes in double. The
// tolerance is relative, to no less than `least`.
template <class T, class Reference>
void expect(Array<T>& result, double tolerance, Reference reference, double least = 1) {
    result.fetch();
    const size_t count = result.host.size();
    for (size_t sample = 0; sample < 1002; sample++) {
        const size_t index = sample < 2 ? sample * (count - 1) : generator()() % count;
        const double wanted = reference(static_cast<int>(index));
        if (std::fabs(result[index] - wanted) <= tolerance * std::max(least, std::fabs(wanted))) continue;
        std::fprintf(stderr, "element %zu is %.9g, not %.9g\n", index, static_cast<double>(result[index]), wanted);
        std::exit(1);
    }
}
