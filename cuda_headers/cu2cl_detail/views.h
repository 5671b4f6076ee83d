// The algorithms read and write through anything that has an operator[]: pointers, iterators, and these views.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include "host_device.h"

namespace cu2cl::parallel {

using Index = long long;

template <class Iterator>
using value_t = typename std::iterator_traits<Iterator>::value_type;

template <class F, class... Arguments>
using result_t = std::decay_t<std::invoke_result_t<F&, Arguments...>>;

template <class Iterator, class = void>
constexpr bool is_wrapped = false;
template <class Iterator>
constexpr bool is_wrapped<Iterator, std::void_t<decltype(std::declval<Iterator>().unwrapped())>> = true;

/// The same iterator with plain pointers in place of thrust::device_ptr, so that a functor gets real references.
template <class Iterator>
CU2CL_HD auto unwrap(Iterator iterator) {
    if constexpr (is_wrapped<Iterator>) {
        return iterator.unwrapped();
    } else {
        return iterator;
    }
}

template <class Iterator>
using unwrapped_t = decltype(parallel::unwrap(std::declval<Iterator>()));

template <class T>
struct Repeated {
    T value;
    CU2CL_HD T operator[](Index) const { return value; }
};

template <class In, class F>
struct Mapped {
    In in;
    F f;
    CU2CL_HD auto operator[](Index i) { return f(in[i]); }
};

template <class A, class B, class F>
struct Paired {
    A a;
    B b;
    F f;
    CU2CL_HD auto operator[](Index i) { return f(a[i], b[i]); }
};

/// Whether each key begins a run of equal ones.
template <class Keys, class Equal>
struct Heads {
    Keys keys;
    Equal equal;
    CU2CL_HD bool operator[](Index i) { return i == 0 || !equal(keys[i - 1], keys[i]); }
};

/// An output that takes anything and keeps nothing.
struct Nowhere {
    template <class T>
    CU2CL_HD void operator=(const T&) const {}
    CU2CL_HD Nowhere operator[](Index) const { return {}; }
};

/// The type of an output's items, or that of the input's if it takes anything.
template <class Out, class In>
using output_t = std::conditional_t<std::is_void_v<value_t<Out>> || std::is_same_v<value_t<Out>, Nowhere>, value_t<In>,
                                    value_t<Out>>;

template <class In, class F>
CU2CL_HD Mapped<In, F> mapped(In in, F f) {
    return {in, f};
}

template <class A, class B, class F>
CU2CL_HD Paired<A, B, F> paired(A a, B b, F f) {
    return {a, b, f};
}

template <class Keys, class Equal>
CU2CL_HD Heads<Keys, Equal> heads_of(Keys keys, Equal equal) {
    return {keys, equal};
}

template <class Predicate>
struct Holds {
    Predicate predicate;
    bool wanted;
    template <class T>
    CU2CL_HD bool operator()(T&& value) {
        return static_cast<bool>(predicate(value)) == wanted;
    }
};

/// Whether `predicate` gives `wanted` for each item.
template <class In, class Predicate>
CU2CL_HD Mapped<In, Holds<Predicate>> tested(In in, Predicate predicate, bool wanted = true) {
    return {in, {predicate, wanted}};
}

struct Identity {
    template <class T>
    CU2CL_HD constexpr T&& operator()(T&& value) const {
        return static_cast<T&&>(value);
    }
};

template <class In, class Out>
struct Copy {
    In in;
    Out out;
    CU2CL_HD void operator()(Index i) { out[i] = in[i]; }
};

/// The values of a sort that has only keys.
struct NoValue {};

template <class T>
constexpr bool is_value = !std::is_same_v<T, NoValue>;

CU2CL_HD inline NoValue* no_values() { return nullptr; }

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
