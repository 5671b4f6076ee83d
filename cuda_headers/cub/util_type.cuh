// CUB's small types and operators, those that CUDA 13 removed included.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cfloat>
#include <cstdio>
#include <stdexcept>

#include "../cu2cl_detail/std_names.h"

#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_SUBMINOR_VERSION 1
#define CUB_VERSION 300001

namespace cub {

struct NullType {};

template <class K, class V>
struct KeyValuePair {
    using Key = K;
    using Value = V;
    K key;
    V value;

    KeyValuePair() = default;
    CU2CL_HD KeyValuePair(const K& first, const V& second) : key(first), value(second) {}
    CU2CL_HD bool operator!=(const KeyValuePair& other) const { return key != other.key || value != other.value; }
};

template <class T>
struct DoubleBuffer {
    T* d_buffers[2] = {};
    int selector = 0;

    DoubleBuffer() = default;
    CU2CL_HD DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
    CU2CL_HD T* Current() { return d_buffers[selector]; }
    CU2CL_HD T* Alternate() { return d_buffers[selector ^ 1]; }
};

using Sum = std::plus<>;
using Difference = std::minus<>;
using Equality = std::equal_to<>;
using Inequality = std::not_equal_to<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;

struct ArgMin {
    template <class K, class V>
    CU2CL_HD KeyValuePair<K, V> operator()(const KeyValuePair<K, V>& a, const KeyValuePair<K, V>& b) const {
        return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
};

struct ArgMax {
    template <class K, class V>
    CU2CL_HD KeyValuePair<K, V> operator()(const KeyValuePair<K, V>& a, const KeyValuePair<K, V>& b) const {
        return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
};

}  // namespace cub

namespace cu2cl::parallel {

/// For a collective that is constructed without storage.
template <class Storage>
__device__ Storage& own_storage() {
    __shared__ Storage storage;
    return storage;
}

}  // namespace cu2cl::parallel

/// The members that each of CUB's block collectives begins with. It has template parameters X, Y and Z.
#define CU2CL_BLOCK_COLLECTIVE(Name)                                                 \
    __device__ Name() : shared_(cu2cl::parallel::own_storage<TempStorage>()) {}      \
    __device__ Name(TempStorage& storage) : shared_(storage) {}                      \
                                                                                     \
private:                                                                             \
    __device__ static int rank() { return cu2cl::parallel::thread_rank<X, Y, Z>(); } \
    TempStorage & shared_;                                                           \
                                                                                     \
public:
