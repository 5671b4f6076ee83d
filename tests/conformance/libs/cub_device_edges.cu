// CUB's device-wide functions on no items, on one, around a tile's end, and on enough for two levels of tiles.
#include <cstdio>
#include <vector>
#include <cub/cub.cuh>

struct Affine {
    unsigned a, b;
};
struct Then {
    __host__ __device__ Affine operator()(Affine f, Affine g) const { return {f.a * g.a, f.b * g.a + g.b}; }
};
struct IsOdd {
    __device__ bool operator()(int v) const { return v % 2 != 0; }
};

constexpr int most = 100003;

template <class T, class F> static T* array(F make, int n = most) {
    std::vector<T> h(n);
    for (int i = 0; i < n; i++) h[i] = make(i);
    T* d;
    cudaMalloc(&d, n * sizeof(T));
    cudaMemcpy(d, h.data(), n * sizeof(T), cudaMemcpyHostToDevice);
    return d;
}

static unsigned seed = 11;
static int rnd(int n) { return ((seed = seed * 1664525u + 1013904223u) >> 8) % n; }

// A few words past the end are included, which must be as they were.
static void show(const char* name, void* d, size_t bytes) {
    std::vector<unsigned> h(bytes / 4 + 2);
    cudaMemcpy(h.data(), d, h.size() * 4, cudaMemcpyDeviceToHost);
    cudaMemset(d, 0x55, h.size() * 4);
    unsigned sum = 0;
    for (unsigned v : h) sum = sum * 16777619u + v;
    printf("  %s: %08x, from %d %d\n", name, sum, h[0], h[1]);
}

template <class F> static void call(F f) {
    size_t bytes = 0;
    void* scratch = nullptr;
    cudaError_t error = f(scratch, bytes);
    cudaMalloc(&scratch, bytes);
    if (!error) error = f(scratch, bytes);
    if (error) printf("  %s\n", cudaGetErrorName(error));
    cudaFree(scratch);
}
#define CALL(function, ...) call([&](void* scratch, size_t& bytes) { return cub::function(scratch, bytes, __VA_ARGS__); })

int main() {
    int* ints = array<int>([](int) { return rnd(2001) - 1000; });
    int* runs = array<int>([](int i) { return (i + rnd(3)) / 7 % 50; });
    float* reals = array<float>([](int i) { return i % 9 == 0 ? (rnd(2) ? 0.0f : -0.0f) : (rnd(4001) - 2000) / 8.0f; });
    Affine* maps = array<Affine>([](int) { return Affine{rnd(1000) | 1u, unsigned(rnd(1000))}; });
    float* levels = array<float>([](int i) { return i * i * i - 100.0f; }, 7);
    const auto blank = [](int) { return 0x55555555; };
    int *out = array<int>(blank, 2 * most + 2), *other = array<int>(blank, most + 2), *count = array<int>(blank, 4);

    for (int n : {0, 1, 3839, 3840, 3841, most}) {
        printf("%d items\n", n);
        CALL(DeviceReduce::Sum, ints, out, n);
        show("sum", out, 4);
        CALL(DeviceReduce::ArgMax, ints, (cub::KeyValuePair<int, int>*)out, n);
        show("largest", out, 8);
        CALL(DeviceScan::ExclusiveSum, ints, out, n);
        CALL(DeviceScan::InclusiveSum, out, n);
        show("sums of sums", out, 4 * n);
        CALL(DeviceScan::ExclusiveScan, maps, (Affine*)out, Then(), Affine{3, 4}, n);
        show("compositions", out, 8 * n);
        CALL(DeviceSelect::If, ints, out, count, n, IsOdd());
        show("odd", out, 4 * n);
        show("count", count, 4);
        CALL(DeviceSelect::Unique, runs, out, count, n);
        show("unique", out, 4 * n);
        show("count", count, 4);
        CALL(DevicePartition::If, ints, out, count, n, IsOdd());
        show("partition", out, 4 * n);
        show("count", count, 4);
        CALL(DeviceRadixSort::SortPairsDescending, reals, (float*)out, ints, other, n);
        show("sorted keys", out, 4 * n);
        show("sorted values", other, 4 * n);
        cudaMemcpy(out, reals, 4 * n, cudaMemcpyDeviceToDevice);
        cudaMemcpy(other, ints, 4 * n, cudaMemcpyDeviceToDevice);
        float* spare_keys = array<float>(blank);
        int* spare_values = array<int>(blank);
        cub::DoubleBuffer<float> keys((float*)out, spare_keys);
        cub::DoubleBuffer<int> values(other, spare_values);
        CALL(DeviceRadixSort::SortPairs, keys, values, n, 13, 30);
        cudaMemcpy(out, values.Current(), 4 * n, cudaMemcpyDeviceToDevice);
        cudaMemset(other, 0x55, 4 * n);
        show("by some bits", out, 4 * n);
        CALL(DeviceHistogram::HistogramEven, ints, out, 8, -500, 501, n);
        show("even bins", out, 4 * 7);
        CALL(DeviceHistogram::HistogramEven, ints, out, 5001, -1000, 9000, n);
        show("many bins", out, 4 * 5000);
        CALL(DeviceHistogram::HistogramRange, reals, out, 7, levels, n);
        show("uneven bins", out, 4 * 6);
    }

    printf("rows\n");
    CALL(DeviceHistogram::HistogramEven, ints, out, 11, 0, 1000, 37, 20, 50 * sizeof(int));
    show("part of an image", out, 4 * 10);
    int* offsets = array<int>([](int i) { return i < 2 ? 0 : i < 5 ? 90 * i * i * i + 1 : most; }, 7);
    CALL(DeviceSegmentedReduce::Min, ints, out, 6, offsets, offsets + 1);
    show("segments", out, 4 * 6);
    size_t too_few = 1;
    printf("%s\n", cudaGetErrorName(cub::DeviceScan::ExclusiveSum(count, too_few, ints, out, most)));
    return cudaGetLastError() != cudaSuccess;
}
