// The iterators that CUB had before CUDA 13.
#pragma once

#include "../../cu2cl_detail/thrust_iterators.h"

namespace cub {

template <class T, class Offset = std::ptrdiff_t>
using CountingInputIterator = thrust::counting_iterator<T>;
template <class T, class Offset = std::ptrdiff_t>
using ConstantInputIterator = thrust::constant_iterator<T>;
template <class T, class F, class In, class Offset = std::ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<F, In, T, T>;

}  // namespace cub
