// What those of Thrust's algorithms have in common that it does not hand to CUB.
#pragma once

#include <thrust/detail/temporary_array.h>
#include <thrust/distance.h>
#include <thrust/system/cuda/detail/cdp_dispatch.h>
#include <thrust/system/cuda/detail/get_value.h>
#include <thrust/system/cuda/detail/par_to_seq.h>
#include <thrust/system/cuda/detail/util.h>

#include "cub_call.h"

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

/// Runs `call(scratch, bytes, result, stream)` as CUB's functions are run, and waits for the result.
template <class T, class Policy, class Call>
T result_of_call(execution_policy<Policy>& policy, const char* name, Call call) {
    std::size_t bytes = 0;
    throw_on_error(call(nullptr, bytes, static_cast<T*>(nullptr), stream(policy)), name);
    thrust::detail::temporary_array<unsigned char, Policy> memory(policy, sizeof(T) + bytes);
    T* result = reinterpret_cast<T*>(memory.data().get());
    throw_on_error(call(result + 1, bytes, result, stream(policy)), name);
    throw_on_error(synchronize(policy), name);
    return get_value(policy, result);
}

}  // namespace cuda_cub
THRUST_NAMESPACE_END
