// The algorithms read and write through anything that has an operator[]: pointers, iterators, and these views.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "host_device.h"

namespace cu2cl::parallel {

using Index = long long;

template <class T>
struct Repeated {
    T value;
    CU2CL_HD T operator[](Index) const { return value; }
};

template <class In, class F>
struct Mapped {
    In in;
    F f;
    __device__ auto operator[](Index i) {
        auto item = in[i];
        return f(item);
    }
};

/// Whether each key begins a run of equal ones.
template <class Keys, class Equal>
struct Heads {
    Keys keys;
    Equal equal;
    __device__ bool operator[](Index i) {
        if (i == 0) return true;
        auto previous = keys[i - 1], own = keys[i];
        return !equal(previous, own);
    }
};

/// An output that takes anything and keeps nothing.
struct Nowhere {
    template <class T>
    CU2CL_HD void operator=(const T&) const {}
    CU2CL_HD Nowhere operator[](Index) const { return {}; }
};

template <class In, class F>
CU2CL_HD Mapped<In, F> mapped(In in, F f) {
    return {in, f};
}

template <class Keys, class Equal>
CU2CL_HD Heads<Keys, Equal> heads_of(Keys keys, Equal equal) {
    return {keys, equal};
}

template <class In, class Out>
struct Copy {
    In in;
    Out out;
    __device__ void operator()(Index i) { out[i] = in[i]; }
};

/// Memory for objects that are only ever assigned to, since a __shared__ variable cannot have a constructor.
template <class T, int Count, bool = std::is_trivially_default_constructible_v<T>>
struct Slots {
    T items[Count];
    __device__ T& operator[](int i) { return items[i]; }
};

template <class T, int Count>
struct Slots<T, Count, false> {
    alignas(T) unsigned char bytes[Count * sizeof(T)];
    __device__ T& operator[](int i) { return reinterpret_cast<T*>(bytes)[i]; }
};

}  // namespace cu2cl::parallel
