// The rest of Thrust once each, on the device and on the host, and the types that sums are kept in.
#include <cstdio>
#include <vector>
#include <cuda/functional>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>
#include <thrust/zip_function.h>

struct Spread {
    __host__ __device__ int operator()(int i) const { return i * 7 % 11; }
};
struct IsOdd {
    __host__ __device__ bool operator()(int v) const { return v % 2 != 0; }
};
struct IsLess {
    __host__ __device__ bool operator()(int a, int b) const { return a < b; }
};
struct Five {
    __host__ __device__ int operator()() const { return 5; }
};
struct Weigh {
    __host__ __device__ int operator()(int a, int b) const { return 10 * a + b; }
};

struct Draw {
    __host__ __device__ int operator()(int i) const {
        thrust::default_random_engine engine(i % 3);
        engine.discard(i * 1000003ull);
        const int whole = thrust::uniform_int_distribution<int>(-50, 50)(engine);
        return whole * 10000 + int(thrust::uniform_real_distribution<float>(0, 4096)(engine));
    }
};

template <class Vector> static void show(const char* name, const Vector& v) {
    printf("  %s:", name);
    for (int item : thrust::host_vector<int>(v)) printf(" %d", item);
    printf("\n");
}

template <class Vector, class Bytes> static void algorithms() {
    const int n = 11;
    Vector map(n), v(n), out(n);
    thrust::tabulate(map.begin(), map.end(), Spread());
    thrust::generate(v.begin(), v.end(), Five());
    thrust::transform_if(map.begin(), map.end(), v.begin(), thrust::negate<int>(), IsOdd());
    thrust::replace(v.begin(), v.begin() + 6, 5, 8);
    thrust::reverse(v.begin(), v.end());
    show("made", v);
    thrust::gather(map.begin(), map.end(), v.begin(), thrust::make_transform_output_iterator(out.begin(), thrust::square<int>()));
    show("gather", out);
    thrust::scatter(v.begin(), v.end(), map.begin(), out.begin());
    thrust::adjacent_difference(out.begin(), out.end(), out.begin());
    show("differences", out);
    const auto extremes = thrust::minmax_element(v.begin(), v.end());
    printf("  extremes %td %td, found %td, product %d, all %d, none %d, sorted %td, equal %d\n", extremes.first - v.begin(),
           extremes.second - v.begin(), thrust::find(v.begin(), v.end(), 8) - v.begin(),
           thrust::inner_product(v.begin(), v.end(), map.begin(), 1), thrust::all_of(v.begin(), v.end(), IsOdd()),
           thrust::none_of(v.begin(), v.begin(), IsOdd()), thrust::is_sorted_until(map.begin(), map.end()) - map.begin(), v == out);
    printf("  odd %td\n", thrust::stable_partition(v.begin(), v.end(), IsOdd()) - v.begin());
    show("partition", v);
    thrust::sort(v.begin(), v.end(), IsLess());
    thrust::upper_bound(v.begin(), v.end(), map.begin(), map.end(), out.begin());
    show("bounds", out);
    printf("  at %td, has %d\n", thrust::lower_bound(v.begin(), v.end(), 8) - v.begin(), thrust::binary_search(v.begin(), v.end(), 6));
    thrust::merge(v.begin(), v.begin() + 7, v.begin() + 2, v.begin() + 6, out.begin());
    show("merge", out);
    const auto pairs = thrust::make_zip_iterator(v.begin(), map.begin());
    thrust::transform_inclusive_scan(pairs, pairs + n, out.begin(), thrust::make_zip_function(Weigh()), thrust::maximum<int>());
    show("running maximum", out);
    map.resize(thrust::unique_by_key(v.begin(), v.end(), map.begin()).second - map.begin());
    show("firsts", map);

    thrust::tabulate(out.begin(), out.end(), Draw());
    show("random", out);

    const Bytes bytes(n, 100);
    thrust::inclusive_scan(bytes.begin(), bytes.end(), out.begin());
    show("inclusive bytes", out);
    thrust::exclusive_scan(bytes.begin(), bytes.end(), out.begin());
    show("exclusive bytes", out);
    out.resize(thrust::reduce_by_key(bytes.begin(), bytes.end(), bytes.begin(), thrust::make_discard_iterator(), out.begin()).second - out.begin());
    show("bytes by key", out);
}

int main() {
    printf("device\n");
    algorithms<thrust::device_vector<int>, thrust::device_vector<unsigned char>>();
    const int step = 3;
    const auto steps = thrust::make_transform_iterator(
        thrust::counting_iterator<int>(1), cuda::proclaim_return_type<int>([step] __device__(int i) { return i * step; }));
    show("steps", thrust::device_vector<int>(steps, steps + 4));
    printf("host\n");
    algorithms<thrust::host_vector<int>, thrust::host_vector<unsigned char>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
