#pragma once

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_compact.h"

CUB_NAMESPACE_BEGIN

template <class Keys, class In, class KeysOut, class Out, class CountOut, class Equal, class Offset>
struct DispatchUniqueByKey {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, Keys keys, In in, KeysOut keys_out, Out out,
                                CountOut count_out, Equal equal, Offset count, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const bool* heads = enqueue_flags(queue, heads_of(values_of(keys), equal), count);
            const auto kept_keys = enqueue_collect<value_t<Keys>>(queue, values_of(keys), heads, count);
            const auto kept = enqueue_collect<value_t<In>>(queue, values_of(in), heads, count);
            enqueue_deliver(queue, kept_keys, count, unwrap(keys_out), unwrap(count_out));
            enqueue_deliver(queue, kept, count, unwrap(out), unwrap(count_out));
        });
    }
};

CUB_NAMESPACE_END
