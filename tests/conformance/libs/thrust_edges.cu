// Thrust's containers, iterators and algorithms, on empty ranges and odd sizes, with functors, lambdas and tuples.
#include <cstdio>
#include <iostream>
#include <iterator>
#include <vector>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

using namespace thrust::placeholders;

struct Scramble {
    __host__ __device__ int operator()(int i) const { return int((i * 2654435761u >> 9) % 2001) - 1000; }
};
struct IsOdd {
    __host__ __device__ bool operator()(int v) const { return v % 2 != 0; }
};
struct Rotate {
    template <class Tuple> __device__ void operator()(Tuple t) const {
        int first = thrust::get<0>(t);
        thrust::get<0>(t) = thrust::get<1>(t) % 5;
        thrust::get<1>(t) = first + thrust::get<2>(t);
    }
};

template <class Vector> static void show(const char* name, const Vector& d, long n = -1) {
    const std::vector<int> h = [&] {
        std::vector<int> items(n < 0 ? d.size() : n);
        thrust::copy_n(d.begin(), items.size(), items.begin());
        return items;
    }();
    unsigned sum = 0;
    for (int v : h) sum = sum * 16777619u + v;
    printf("  %s: %zu items, %08x\n", name, h.size(), sum);
}

// The same calls on host and device vectors.
template <class Vector> static void algorithms(int n, int middle_key) {
    const auto scrambled = thrust::make_transform_iterator(thrust::make_counting_iterator(0), Scramble());
    Vector v(scrambled, scrambled + n), keys(n), out(n);
    printf("  sum %d, odd %td, least at %td, largest at %td\n", thrust::reduce(v.begin(), v.end(), 3),
           thrust::count_if(v.begin(), v.end(), IsOdd()), thrust::min_element(v.begin(), v.end()) - v.begin(),
           thrust::max_element(v.begin(), v.end()) - v.begin());
    thrust::exclusive_scan(v.begin(), v.end(), out.begin(), 5);
    show("scan", out);
    show("odd", out, thrust::copy_if(v.begin(), v.end(), out.begin(), IsOdd()) - out.begin());
    thrust::transform(v.begin(), v.end(), keys.begin(), middle_key - _1 / 16);
    thrust::stable_sort_by_key(keys.begin(), keys.end(), v.begin(), thrust::greater<int>());
    show("keys", keys);
    show("values", v);
    thrust::exclusive_scan_by_key(keys.begin(), keys.end(), v.begin(), out.begin(), 2);
    show("scan by key", out);
    const auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), v.begin(), thrust::make_discard_iterator(), out.begin());
    show("sums by key", out, ends.second - out.begin());
    keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
    show("unique", keys);
    v.erase(thrust::remove_if(v.begin(), v.end(), IsOdd()), v.end());
    show("even", v);
}

static void tuples(int n) {
    thrust::device_vector<int> a(n), b(n, 7);
    thrust::sequence(a.begin(), a.end(), 100, -3);
    const auto both = thrust::make_zip_iterator(thrust::make_tuple(b.begin(), a.begin()));
    thrust::for_each_n(thrust::make_zip_iterator(b.begin(), a.begin(), thrust::make_constant_iterator(2)), n, Rotate());
    thrust::transform(a.begin(), a.end(), thrust::counting_iterator<int>(0), a.begin(),
                      [n] __device__(int x, int i) { return (x + i * 37) % (n / 3 + 1); });
    thrust::sort(both, both + n);
    show("firsts", b);
    show("seconds", a);

    cudaStream_t stream;
    cudaStreamCreate(&stream);
    const int* raw = thrust::raw_pointer_cast(a.data());
    const auto square = [] __host__ __device__(int x) { return (long long)x * x; };
    printf("  squares %lld\n", thrust::transform_reduce(thrust::cuda::par.on(stream), raw, raw + n, square, 1ll, thrust::plus<long long>()));
    cudaStreamDestroy(stream);
}

__global__ void by_one_thread(thrust::device_ptr<int> items, int n) {
    thrust::sort(thrust::seq, items, items + n);
    int* raw = items.get();
    items[0] = thrust::reduce(thrust::seq, raw, raw + n) * 100 + int(thrust::lower_bound(thrust::seq, raw, raw + n, 6) - raw);
}

static void containers() {
    thrust::device_vector<int> v{4, 9, 2};
    v.push_back(v[0]);
    v[1] += 5;
    v.resize(6);
    v.insert(v.begin() + 1, 2, 8);
    v.erase(v.begin() + 3);
    v.back() = v.front();
    thrust::device_vector<int> w = v;
    by_one_thread<<<1, 1>>>(w.data(), w.size());
    thrust::host_vector<double> h(w.rbegin(), w.rend());
    thrust::copy(v.begin(), v.end(), std::ostream_iterator<int>(std::cout, " "));
    thrust::copy(h.begin(), h.end(), std::ostream_iterator<double>(std::cout, " "));
    std::cout << v[2] << std::endl;
    try {
        v.resize(size_t(1) << 50);
    } catch (const std::bad_alloc&) {
        printf("too large; still %zu items\n", v.size());
    }
}

int main() {
    for (int n : {0, 1, 257, 20011}) {
        printf("%d items on the device\n", n);
        algorithms<thrust::device_vector<int>>(n, 0);
        tuples(n);
    }
    printf("on the host\n");
    // With negative keys, the host's radix sort in CUDA 13.0 gives a wrong order.
    algorithms<thrust::host_vector<int>>(257, 100);
    containers();
    return cudaDeviceSynchronize() != cudaSuccess;
}
