// The rest of CUB's device-wide functions once each, with keys of other widths and with Thrust's iterators.
#include <cstdio>
#include <vector>
#include <cub/cub.cuh>
#include <cub/util_allocator.cuh>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>

constexpr int n = 5001;

struct Square {
    __host__ __device__ int operator()(int v) const { return v * v; }
};
struct ByLastDigit {
    __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

template <class T, class F> static T* array(F make) {
    std::vector<T> h(n);
    for (int i = 0; i < n; i++) h[i] = make(i);
    T* d;
    cudaMalloc(&d, n * sizeof(T));
    cudaMemcpy(d, h.data(), n * sizeof(T), cudaMemcpyHostToDevice);
    return d;
}

static void show(const char* name, void* d, size_t bytes) {
    std::vector<unsigned> h(bytes / 4);
    cudaMemcpy(h.data(), d, h.size() * 4, cudaMemcpyDeviceToHost);
    unsigned sum = 0;
    for (unsigned v : h) sum = sum * 16777619u + v;
    printf("%s: %08x, from %d\n", name, sum, h[0]);
}

template <class F> static void call(F f) {
    size_t bytes = 0;
    void* scratch = nullptr;
    static cub::CachingDeviceAllocator allocator(true);
    CubDebugExit(f(scratch, bytes));
    CubDebugExit(allocator.DeviceAllocate(&scratch, bytes));
    CubDebugExit(f(scratch, bytes));
    CubDebugExit(allocator.DeviceFree(scratch));
}
#define CALL(...) call([&](void* scratch, size_t& bytes) { return cub::__VA_ARGS__; })

int main() {
    const auto noise = [](int i) { return int(i * 2654435761u >> 12) - 500000; };
    int *ints = array<int>([&](int i) { return noise(i) % 300; }), *runs = array<int>([](int i) { return i * i / 99999; });
    double* doubles = array<double>([&](int i) { return noise(i) / 3.0; });
    __half* halves = array<__half>([&](int i) { return __float2half(noise(i) / 100.0f); });
    unsigned char* pixels = array<unsigned char>(noise);
    int *a = (int*)array<double>(noise), *b = array<int>(noise), *count = array<int>(noise);

    CALL(DeviceReduce::Sum(scratch, bytes, pixels, a, n));
    CALL(DeviceReduce::TransformReduce(scratch, bytes, ints, a + 1, n, cuda::std::plus<>{}, Square(), 1));
    CALL(DeviceReduce::ArgMin(scratch, bytes, ints, a + 2, a + 3, n));
    show("sums and least", a, 16);
    CALL(DeviceReduce::Max(scratch, bytes, halves, (__half*)a, n));
    show("largest half", a, 4);
    CALL(DeviceScan::InclusiveSum(scratch, bytes, pixels, a, n));
    show("sums of bytes", a, 4 * n);
    CALL(DeviceScan::InclusiveSumByKey(scratch, bytes, runs, ints, a, n));
    show("sums by key", a, 4 * n);
    CALL(DeviceRunLengthEncode::Encode(scratch, bytes, runs, a, b, count, n));
    show("runs", count, 4);
    show("lengths", b, 4 * 251);
    CALL(DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<int>(0), pixels, a, count, n));
    show("flagged", a, 4 * n);
    CALL(DeviceRadixSort::SortKeys(scratch, bytes, doubles, (double*)a, n));
    show("doubles", a, 8 * n);
    CALL(DeviceRadixSort::SortKeysDescending(scratch, bytes, halves, (__half*)a, n));
    show("halves", a, 2 * n);
    CALL(DeviceMergeSort::StableSortKeys(scratch, bytes, ints, n, ByLastDigit()));
    show("merged", ints, 4 * n);
    int *channels[3] = {a, a + 256, a + 266}, levels[3] = {257, 11, 4}, lower[3] = {0, 0, 100}, upper[3] = {256, 256, 200};
    CALL(DeviceHistogram::MultiHistogramEven<4, 3>(scratch, bytes, pixels, channels, levels, lower, upper, n / 4));
    show("channels", a, 4 * 269);
    CALL(DeviceHistogram::HistogramEven(scratch, bytes, doubles, a, 101, -1000.0, 150000.0, n));
    show("bins of doubles", a, 4 * 100);
    return cudaGetLastError() != cudaSuccess;
}
