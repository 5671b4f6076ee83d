// The parts of the back end that the other programs do not reach: sets, merges, segments, and Thrust's own types.
#include <cstdio>
#include <cub/device/device_segmented_sort.cuh>
#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/tabulate.h>

struct Steps {
    int square, divisor;
    __device__ int operator()(int i) const { return i * (i * square + 1) / divisor; }
};

// Thrust's loops, in one thread.
__global__ void mix(thrust::complex<float>* z, const int* sorted, int* out) {
    z[0] = z[0] * thrust::conj(z[1]) / z[1] + thrust::abs(z[1]);
    int count, initial;
    thrust::tie(count, initial) = thrust::make_pair(9, 100);
    out[0] = thrust::reduce(thrust::device, sorted, sorted + count, initial);
}

static void show(const char* name, const thrust::device_vector<int>& items, long count) {
    static int h[2000];
    thrust::copy_n(items.begin(), count, h);
    unsigned sum = 0;
    for (long i = 0; i < count; ++i) sum = sum * 16777619u + h[i];
    printf("%s: %ld items, %08x\n", name, count, sum);
}

int main() {
    thrust::device_vector<int> a(700), b(500), out(1200), offsets(12);
    thrust::tabulate(a.begin(), a.end(), Steps{0, 3});
    thrust::tabulate(b.begin(), b.end(), Steps{1, 600});
    const auto first = out.begin();
    show("union", out, thrust::set_union(a.begin(), a.end(), b.begin(), b.end(), first) - first);
    show("common", out, thrust::set_intersection(a.begin(), a.end(), b.begin(), b.end(), first) - first);
    show("none", out, thrust::set_intersection(a.begin(), a.begin(), b.begin(), b.end(), first) - first);
    show("merged", out, thrust::merge(a.begin(), a.end(), b.begin(), b.end(), first) - first);

    // The first segment is empty, and the others grow.
    thrust::tabulate(offsets.begin(), offsets.end(), Steps{11, 2});
    offsets[1] = 0;
    size_t bytes = 0;
    int *keys = a.data().get(), *sorted = out.data().get(), *bounds = offsets.data().get();
    cub::DeviceSegmentedSort::SortKeysDescending(nullptr, bytes, keys, sorted, 700, 11, bounds, bounds + 1);
    thrust::device_vector<int> scratch(bytes / 4 + 1);
    cub::DeviceSegmentedSort::SortKeysDescending(scratch.data().get(), bytes, keys, sorted, 700, 11, bounds, bounds + 1);
    show("segments", out, offsets[11]);

    thrust::complex<float> h[2] = {{25, 50}, {3, 4}}, *z;
    cudaMalloc(&z, sizeof h);
    cudaMemcpy(z, h, sizeof h, cudaMemcpyHostToDevice);
    mix<<<1, 1>>>(z, keys, sorted);
    cudaMemcpy(h, z, sizeof h, cudaMemcpyDeviceToHost);
    printf("%.3f %.3f %d\n", h[0].real(), h[0].imag(), int(out[0]));
    return cudaGetLastError() != cudaSuccess;
}
