#pragma once

#include "../../../cu2cl_detail/device_merge.h"

CUB_NAMESPACE_BEGIN
namespace detail::merge {

template <class KeysA, class A, class KeysB, class B, class KeysOut, class Out, class Offset, class Less>
struct dispatch_t {
    static cudaError_t dispatch(void* scratch, size_t& bytes, KeysA a_keys, A a, Offset a_count, KeysB b_keys, B b,
                                Offset b_count, KeysOut keys_out, Out out, Less less, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        auto keys = sorted_ranges(values_of(a_keys), a_count, values_of(b_keys), b_count, less);
        using Step = Merge<decltype(keys), decltype(unwrap(keys_out)), decltype(values_of(a)), decltype(values_of(b)),
                           decltype(unwrap(out))>;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_each(queue, Index(a_count) + b_count,
                         Step{keys, unwrap(keys_out), values_of(a), values_of(b), unwrap(out)});
        });
    }
};

}  // namespace detail::merge
CUB_NAMESPACE_END
