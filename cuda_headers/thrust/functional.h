// NVIDIA's, with the classes that CUDA 13 removed.
#pragma once

#include_next <thrust/functional.h>

THRUST_NAMESPACE_BEGIN

template <class Argument, class Result>
struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};

template <class First, class Second, class Result>
struct binary_function {
    using first_argument_type = First;
    using second_argument_type = Second;
    using result_type = Result;
};

template <class T = void>
struct identity {
    template <class U>
    __host__ __device__ std::conditional_t<std::is_void_v<T>, U, T> operator()(const U& value) const {
        return value;
    }
};

THRUST_NAMESPACE_END
