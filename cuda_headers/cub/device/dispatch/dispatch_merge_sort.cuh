#pragma once

#include "../../../cu2cl_detail/device_sort.h"

namespace cu2cl::parallel {

/// The items themselves where they are an array, else a copy.
template <class T, class In, class Out>
SortBuffers<T> staged(Queue& queue, In in, Out out, Index count) {
    if constexpr (std::is_same_v<In, const T*> && std::is_same_v<Out, T*>) {
        return sort_buffers<T>(queue, in, out, count);
    } else {
        T* copy = queue.take<T>(count);
        enqueue_copy(queue, in, count, copy);
        return sort_buffers<T>(queue, copy, copy, count);
    }
}

}  // namespace cu2cl::parallel

CUB_NAMESPACE_BEGIN

template <class Keys, class In, class KeysOut, class Out, class Offset, class Less>
struct DispatchMergeSort {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, Keys keys, In in, KeysOut keys_out, Out out, Offset count,
                                Less less, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            const auto key_buffers = staged<value_t<KeysOut>>(queue, values_of(keys), unwrap(keys_out), count);
            const auto value_buffers = staged<value_t<Out>>(queue, values_of(in), unwrap(out), count);
            enqueue_merge_sort(queue, key_buffers, value_buffers, count, less);
            enqueue_copy(queue, key_buffers.out, count, unwrap(keys_out));
            enqueue_copy(queue, value_buffers.out, count, unwrap(out));
        });
    }
};

CUB_NAMESPACE_END
