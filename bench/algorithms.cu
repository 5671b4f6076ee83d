// Times CUB's device-wide sum, scan and radix sort. Built with nvcc it measures NVIDIA's, and ported it measures ours;
// the checksums of the two must agree.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <vector>

__global__ void scramble(unsigned* items, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned x = (i ^ i >> 16) * 0x45d9f3bu;
    x = (x ^ x >> 16) * 0x45d9f3bu;
    if (i < count) items[i] = x ^ x >> 16;
}

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(1);
}

/// Of about a thousand items, evenly spread.
static unsigned checksum(const unsigned* items, int count) {
    const int step = std::max(count / 1024, 1);
    std::vector<unsigned> samples(count / step);
    check(cudaMemcpy2D(samples.data(), 4, items, 4 * step, 4, samples.size(), cudaMemcpyDeviceToHost));
    unsigned sum = 0;
    for (const unsigned sample : samples) sum = sum * 16777619u + sample;
    return sum;
}

/// The median of batches of calls, by the host's clock.
template <class Call>
static void measure(const char* name, int count, const unsigned* result, int results, Call call) {
    constexpr int batches = 9, calls = 10;
    std::size_t bytes = 0;
    void* scratch = nullptr;
    check(call(scratch, bytes));
    check(cudaMalloc(&scratch, bytes));
    std::vector<double> times;
    for (int batch = 0; batch < batches; ++batch) {
        check(call(scratch, bytes));
        check(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < calls; ++i) check(call(scratch, bytes));
        check(cudaDeviceSynchronize());
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%-10s %10d items %10.1f us   %08x\n", name, count, times[batches / 2] / calls,
                checksum(result, results));
    check(cudaFree(scratch));
}

int main(int argc, char** argv) {
    const int most_bits = argc > 1 ? std::atoi(argv[1]) : 28;
    for (const int bits : {16, 20, 24, 26, 28}) {
        if (bits > most_bits) break;
        const int n = 1 << bits;
        unsigned *in, *out, *values;
        for (unsigned** array : {&in, &out, &values}) check(cudaMalloc(array, sizeof(unsigned) * n));
        scramble<<<n / 256, 256>>>(in, n);
        measure("reduce", n, out, 1,
                [&](void* at, std::size_t& bytes) { return cub::DeviceReduce::Sum(at, bytes, in, out, n); });
        measure("scan", n, out, n,
                [&](void* at, std::size_t& bytes) { return cub::DeviceScan::ExclusiveSum(at, bytes, in, out, n); });
        measure("sort keys", n, out, n,
                [&](void* at, std::size_t& bytes) { return cub::DeviceRadixSort::SortKeys(at, bytes, in, out, n); });
        measure("sort pairs", n, values, n, [&](void* at, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortPairs(at, bytes, in, out, in, values, n);
        });
        for (unsigned* array : {in, out, values}) check(cudaFree(array));
    }
}
