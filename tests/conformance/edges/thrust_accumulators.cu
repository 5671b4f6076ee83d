// The type in which each of Thrust's and CUB's algorithms adds up, and the members of vectors that take a count.
#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include "../core/support.h"

struct Half { __host__ __device__ float operator()(float x) const { return x / 2; } };

template <class V> void show(const char *name, const V &v) {
    const thrust::host_vector<typename V::value_type> h(v.begin(), v.end());
    printf("%s:", name);
    for (auto item : h) printf(" %g", double(item));
    printf("\n");
}

template <class V> void reductions(const char *name, const V &v) {
    printf("%s: %d %d %d %d %d %d\n", name, thrust::reduce(v.begin(), v.end(), 3),
           thrust::reduce(v.begin(), v.end(), -300, thrust::plus<float>()),
           thrust::reduce(v.begin(), v.begin(), 7, thrust::plus<float>()),
           thrust::transform_reduce(v.begin(), v.end(), Half(), -300, thrust::plus<>()),
           thrust::inner_product(v.begin(), v.end(), v.begin(), 0),
           thrust::inner_product(v.begin(), v.end(), v.begin(), 0, thrust::plus<float>(), thrust::multiplies<float>()));
}

template <class V> void counts(const char *name) {
    V v(3, 1);
    v.insert(v.begin() + 1, 2, 7);
    v.resize(6, 4);
    show(name, v);
    v.assign(2, 9);
    show(name, v);
}

int main() {
    counts<thrust::device_vector<int>>("device");
    counts<thrust::host_vector<int>>("host");
    reductions("device", thrust::device_vector<float>(100, 1.5f));
    reductions("host", thrust::host_vector<float>(100, 1.5f));

    // Bytes wrap round alike in any order, so only the accumulator's width shows.
    const thrust::device_vector<unsigned char> in(4, 200);
    const thrust::device_vector<int> keys(4, 0);
    thrust::device_vector<int> out(4, 0), keys_out(4, 0);
    printf("reduce: %d %d\n", thrust::reduce(in.begin(), in.end()), thrust::reduce(in.begin(), in.end(), 0));
    thrust::inclusive_scan(in.begin(), in.end(), out.begin());
    show("inclusive", out);
    thrust::inclusive_scan(in.begin(), in.end(), out.begin(), (unsigned char)1, thrust::plus<>());
    show("inclusive from a value", out);
    thrust::exclusive_scan(in.begin(), in.end(), out.begin(), (unsigned char)1, thrust::plus<int>());
    show("exclusive", out);
    thrust::transform_exclusive_scan(in.begin(), in.end(), out.begin(), Half(), (unsigned char)1, thrust::plus<>());
    show("transformed", out);
    thrust::inclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin());
    show("inclusive by key", out);
    thrust::exclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin(), 1);
    show("exclusive by key", out);
    thrust::reduce_by_key(keys.begin(), keys.end(), in.begin(), keys_out.begin(), out.begin());
    printf("reduce by key: %d\n", int(out[0]));

    const unsigned char *items = thrust::raw_pointer_cast(in.data());
    int *results = thrust::raw_pointer_cast(out.data());
    size_t bytes = 1 << 16;
    char *scratch = device_zeros<char>(bytes);
    cub::DeviceScan::InclusiveSum(scratch, bytes, items, results, 4);
    show("cub inclusive", out);
    cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, thrust::raw_pointer_cast(keys.data()), items, results, 4);
    show("cub exclusive by key", out);
    cub::DeviceReduce::Reduce(scratch, bytes, items, results, 4, thrust::plus<>(), (unsigned char)1);
    printf("cub reduce: %d\n", int(out[0]));
    return finish();
}
