// Timing for the benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace cu2cl::bench {

template <class Work>
double microseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

}  // namespace cu2cl::bench
