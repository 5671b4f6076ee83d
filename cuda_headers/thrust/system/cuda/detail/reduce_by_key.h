#pragma once

#include <thrust/pair.h>
#include <cub/device/dispatch/dispatch_reduce_by_key.cuh>

#include "../../../../cu2cl_detail/thrust_call.h"

THRUST_NAMESPACE_BEGIN

// Its own header may be the one that is including this.
template <class Policy, class Keys, class In, class KeysOut, class Out, class Equal, class Op>
__host__ __device__ pair<KeysOut, Out> reduce_by_key(const detail::execution_policy_base<Policy>& policy, Keys first,
                                                     Keys last, In in, KeysOut keys_out, Out out, Equal equal, Op op);

namespace cuda_cub {

template <class Policy, class Keys, class In, class KeysOut, class Out, class Equal, class Op>
pair<KeysOut, Out> reduce_runs_on_device(execution_policy<Policy>& policy, Keys keys, long long count, In in,
                                         KeysOut keys_out, Out out, Equal equal, Op op) {
    using Runs = cub::DispatchReduceByKey<Keys, KeysOut, In, Out, long long*, Equal, Op, long long,
                                          thrust::detail::it_value_t<In>>;
    const auto runs = result_of_call<long long>(
        policy, "reduce_by_key failed", [&](void* scratch, size_t& bytes, long long* found, cudaStream_t on) {
            return Runs::Dispatch(scratch, bytes, keys, keys_out, in, out, found, equal, op, count, on);
        });
    return {keys_out + runs, out + runs};
}

template <class Policy, class Keys, class In, class KeysOut, class Out, class Equal, class Op>
__host__ __device__ pair<KeysOut, Out> reduce_by_key(execution_policy<Policy>& policy, Keys first, Keys last, In in,
                                                     KeysOut keys_out, Out out, Equal equal, Op op) {
    THRUST_CDP_DISPATCH(
        (return cuda_cub::reduce_runs_on_device(policy, first, thrust::distance(first, last), in, keys_out, out, equal,
                                                op);),
        (return thrust::reduce_by_key(cvt_to_seq(derived_cast(policy)), first, last, in, keys_out, out, equal, op);));
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END

#include <thrust/memory.h>
#include <thrust/reduce.h>
