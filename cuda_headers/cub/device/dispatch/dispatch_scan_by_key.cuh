#pragma once

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_compact.h"

CUB_NAMESPACE_BEGIN

template <class Keys, class In, class Out, class Equal, class Op, class Initial, class Offset,
          class Total = ::cuda::std::__accumulator_t<
              Op, detail::it_value_t<In>,
              ::std::conditional_t<cu2cl::parallel::is_given<Initial>, Initial, detail::it_value_t<In>>>>
struct DispatchScanByKey {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, Keys keys, In in, Out out, Equal equal, Op op,
                                Initial initial, Offset count, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        const auto start = [&]() -> Total {
            if constexpr (is_given<Initial>) {
                return initial;
            } else {
                return Total();
            }
        };
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_scan_by_key<Total>(queue, heads_of(values_of(keys), equal), values_of(in), count, op, start(),
                                       !is_given<Initial>, unwrap(out));
        });
    }
};

CUB_NAMESPACE_END
