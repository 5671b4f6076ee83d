// NVIDIA's, but that a sort inside a kernel needs no heap.
#pragma once

#include_next <thrust/system/detail/sequential/sort.h>

#ifdef __CUDA_ARCH__
#include <thrust/detail/seq.h>

#include "../../../../cu2cl_detail/sort_in_place.h"

THRUST_NAMESPACE_BEGIN
namespace system::detail::sequential {

template <class Keys, class Less>
__host__ __device__ void stable_sort(thrust::detail::seq_t&, Keys first, Keys last, Less less) {
    cu2cl::parallel::SortInPlace<Keys, std::nullptr_t, Less>{first, nullptr, less}.sort(last - first);
}

template <class Keys, class Values, class Less>
__host__ __device__ void stable_sort_by_key(thrust::detail::seq_t&, Keys first, Keys last, Values values, Less less) {
    cu2cl::parallel::SortInPlace<Keys, Values, Less>{first, values, less}.sort(last - first);
}

}  // namespace system::detail::sequential
THRUST_NAMESPACE_END
#endif
