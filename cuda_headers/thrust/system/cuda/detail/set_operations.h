// Thrust makes the set operations by key out of these.
#pragma once

#include <thrust/set_operations.h>

#include "../../../../cu2cl_detail/device_merge.h"
#include "../../../../cu2cl_detail/thrust_call.h"

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class Rule, class Policy, class A, class B, class Out, class Less>
Out combine_on_device(execution_policy<Policy>& policy, A a, A a_end, B b, B b_end, Out out, Less less) {
    using namespace cu2cl::parallel;
    const auto sets =
        sorted_ranges(values_of(a), thrust::distance(a, a_end), values_of(b), thrust::distance(b, b_end), less);
    return out + result_of_call<Index>(policy, "a set operation failed",
                                       [&](void* scratch, size_t& bytes, Index* kept, cudaStream_t on) {
                                           return cub_call(scratch, bytes, on, [&](Queue& queue) {
                                               enqueue_set_operation<Rule>(queue, sets, unwrap(out), kept);
                                           });
                                       });
}

#define CU2CL_SET_OPERATION(name, ...)                                                                                \
    template <class Policy, class A, class B, class Out, class Less>                                                  \
    __host__ __device__ Out name(execution_policy<Policy>& policy, A a, A a_end, B b, B b_end, Out out, Less less) {  \
        using Rule = cu2cl::parallel::SetRule<__VA_ARGS__>;                                                           \
        THRUST_CDP_DISPATCH((return cuda_cub::combine_on_device<Rule>(policy, a, a_end, b, b_end, out, less);),       \
                            (return thrust::name(cvt_to_seq(derived_cast(policy)), a, a_end, b, b_end, out, less);)); \
    }
CU2CL_SET_OPERATION(set_difference, true, false, false)
CU2CL_SET_OPERATION(set_intersection, false, true, false)
CU2CL_SET_OPERATION(set_symmetric_difference, true, false, true)
CU2CL_SET_OPERATION(set_union, true, true, true)
#undef CU2CL_SET_OPERATION

}  // namespace cuda_cub
THRUST_NAMESPACE_END
