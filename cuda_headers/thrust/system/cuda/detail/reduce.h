#pragma once

#include <thrust/functional.h>
#include <cub/device/device_reduce.cuh>

#include "../../../../cu2cl_detail/thrust_call.h"

THRUST_NAMESPACE_BEGIN

// Its own header may be the one that is including this.
template <class Policy, class In, class T, class Op>
__host__ __device__ T reduce(const detail::execution_policy_base<Policy>& policy, In first, In last, T initial, Op op);

namespace cuda_cub {

template <class Policy, class In, class T, class Op>
T reduce_on_device(execution_policy<Policy>& policy, In first, long long count, T initial, Op op) {
    return result_of_call<T>(policy, "reduce failed", [&](void* scratch, size_t& bytes, T* total, cudaStream_t on) {
        return cub::DeviceReduce::Reduce(scratch, bytes, first, total, count, op, initial, on);
    });
}

template <class Policy, class In, class Size, class T, class Op>
__host__ __device__ T reduce_n(execution_policy<Policy>& policy, In first, Size count, T initial, Op op) {
    THRUST_CDP_DISPATCH((return cuda_cub::reduce_on_device(policy, first, count, initial, op);),
                        (return thrust::reduce(cvt_to_seq(derived_cast(policy)), first, first + count, initial, op);));
}

template <class Policy, class In, class T, class Op>
__host__ __device__ T reduce(execution_policy<Policy>& policy, In first, In last, T initial, Op op) {
    return cuda_cub::reduce_n(policy, first, thrust::distance(first, last), initial, op);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END

#include <thrust/memory.h>
#include <thrust/reduce.h>
