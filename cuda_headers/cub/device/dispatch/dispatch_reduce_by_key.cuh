#pragma once

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_compact.h"

CUB_NAMESPACE_BEGIN

template <class Keys, class KeysOut, class In, class Out, class CountOut, class Equal, class Op, class Offset,
          class Total = ::cuda::std::__accumulator_t<Op, detail::it_value_t<In>, detail::it_value_t<In>>,
          class Tuning = void>
struct DispatchReduceByKey {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, Keys keys, KeysOut keys_out, In in, Out out,
                                CountOut count_out, Equal equal, Op op, Offset count, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce_by_key<value_t<Keys>, Total>(queue, values_of(keys), equal, values_of(in), count, op,
                                                        unwrap(keys_out), unwrap(out), unwrap(count_out));
        });
    }
};

CUB_NAMESPACE_END
