// The part of libcu++ that calls of CUB and Thrust are written with. What cuda::std does not declare here is std's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>
#include <utility>

#include "views.h"

struct __half;
struct __nv_bfloat16;

namespace cu2cl::parallel {

template <class T, unsigned short Least, unsigned short Epsilon, unsigned short Infinity>
struct NarrowLimits {
    static constexpr bool is_specialized = true, is_signed = true, is_integer = false, has_infinity = true;
    CU2CL_HD static T(min)() { return with_bits(Least); }
    CU2CL_HD static T(max)() { return with_bits(Infinity - 1); }
    CU2CL_HD static T lowest() { return with_bits(0x8000 | (Infinity - 1)); }
    CU2CL_HD static T epsilon() { return with_bits(Epsilon); }
    CU2CL_HD static T infinity() { return with_bits(Infinity); }

private:
    CU2CL_HD static T with_bits(unsigned short bits) {
        T value;
        value.bits = bits;
        return value;
    }
};

template <class Result, class F>
struct Returning {
    mutable F f;

    template <class... Arguments>
    CU2CL_HD Result operator()(Arguments&&... arguments) const {
        return f(static_cast<Arguments&&>(arguments)...);
    }
};

}  // namespace cu2cl::parallel

namespace cuda {

namespace std {

using namespace ::std;
using identity = cu2cl::parallel::Identity;

template <class T>
struct numeric_limits : ::std::numeric_limits<T> {};
template <>
struct numeric_limits<__half> : cu2cl::parallel::NarrowLimits<__half, 0x0400, 0x1400, 0x7C00> {};
template <>
struct numeric_limits<__nv_bfloat16> : cu2cl::parallel::NarrowLimits<__nv_bfloat16, 0x0080, 0x3C00, 0x7F80> {};

}  // namespace std

template <class T = void>
struct minimum {
    CU2CL_HD constexpr T operator()(const T& a, const T& b) const { return a < b ? a : b; }
};

template <class T = void>
struct maximum {
    CU2CL_HD constexpr T operator()(const T& a, const T& b) const { return a < b ? b : a; }
};

template <>
struct minimum<void> {
    template <class A, class B>
    CU2CL_HD constexpr ::std::common_type_t<A, B> operator()(const A& a, const B& b) const {
        return a < b ? a : b;
    }
};

template <>
struct maximum<void> {
    template <class A, class B>
    CU2CL_HD constexpr ::std::common_type_t<A, B> operator()(const A& a, const B& b) const {
        return a < b ? b : a;
    }
};

template <class A, class B>
CU2CL_HD constexpr ::std::common_type_t<A, B> ceil_div(A a, B b) {
    return a / b + (a % b != 0);
}

template <class Result, class F>
CU2CL_HD cu2cl::parallel::Returning<Result, F> proclaim_return_type(F f) {
    return {f};
}

}  // namespace cuda
