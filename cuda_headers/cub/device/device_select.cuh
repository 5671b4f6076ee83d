#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_compact.h"

namespace cub {

struct DeviceSelect {
    template <class In, class Flags, class Out, class CountOut>
    static cudaError_t Flagged(void* scratch, size_t& bytes, In in, Flags flags, Out out, CountOut count_out,
                               long long count, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_select<value_t<In>>(queue, unwrap(in), unwrap(flags), count, unwrap(out), unwrap(count_out));
        });
    }

    template <class In, class Flags, class Out, class CountOut, class Predicate>
    static cudaError_t FlaggedIf(void* scratch, size_t& bytes, In in, Flags flags, Out out, CountOut count_out,
                                 long long count, Predicate predicate, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return Flagged(scratch, bytes, in, tested(unwrap(flags), predicate), out, count_out, count, stream);
    }

    template <class In, class Out, class CountOut, class Predicate>
    static cudaError_t If(void* scratch, size_t& bytes, In in, Out out, CountOut count_out, long long count,
                          Predicate predicate, cudaStream_t stream = nullptr) {
        return FlaggedIf(scratch, bytes, in, in, out, count_out, count, predicate, stream);
    }

    template <class In, class Out, class CountOut>
    static cudaError_t Unique(void* scratch, size_t& bytes, In in, Out out, CountOut count_out, long long count,
                              cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return Flagged(scratch, bytes, in, heads_of(unwrap(in), Equality()), out, count_out, count, stream);
    }

    template <class Keys, class In, class KeysOut, class Out, class CountOut>
    static cudaError_t UniqueByKey(void* scratch, size_t& bytes, Keys keys, In in, KeysOut keys_out, Out out,
                                   CountOut count_out, long long count, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        // The values go first, since their flags come from the keys.
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const auto heads = heads_of(unwrap(keys), Equality());
            enqueue_select<value_t<In>>(queue, unwrap(in), heads, count, unwrap(out), unwrap(count_out));
            enqueue_select<value_t<Keys>>(queue, unwrap(keys), heads, count, unwrap(keys_out), unwrap(count_out));
        });
    }

    // In place.
    template <class Items, class Flags, class CountOut>
    static cudaError_t Flagged(void* scratch, size_t& bytes, Items items, Flags flags, CountOut count_out,
                               long long count, cudaStream_t stream = nullptr) {
        return Flagged(scratch, bytes, items, flags, items, count_out, count, stream);
    }

    template <class Items, class CountOut, class Predicate>
    static cudaError_t If(void* scratch, size_t& bytes, Items items, CountOut count_out, long long count,
                          Predicate predicate, cudaStream_t stream = nullptr) {
        return If(scratch, bytes, items, items, count_out, count, predicate, stream);
    }
};

}  // namespace cub
