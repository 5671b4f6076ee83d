// What the dispatchers have in common, to which CUB's device-wide functions and Thrust's algorithms hand their work.
#pragma once

#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#include <cub/detail/choose_offset.cuh>
#include <cub/device/dispatch/dispatch_common.cuh>
#include <cub/thread/thread_operators.cuh>
#include <cub/util_device.cuh>
#include <cub/util_math.cuh>

#include "queue.h"

namespace cu2cl::parallel {

/// Without `scratch`, it only tells how much of that `work(queue)` needs.
template <class Work>
cudaError_t cub_call(void* scratch, std::size_t& bytes, cudaStream_t stream, Work work) {
    Queue rehearsal;
    work(rehearsal);
    if (!scratch) bytes = rehearsal.scratch_bytes();
    if (!scratch || rehearsal.error != cudaSuccess) return rehearsal.error;
    if (bytes < rehearsal.scratch_bytes()) return cudaErrorInvalidValue;
    Queue queue(stream, scratch);
    work(queue);
    queue.note(cudaPeekAtLastError());
    return queue.error;
}

template <class F>
cudaError_t call_for_each(Index count, F f, cudaStream_t stream) {
    Queue queue(stream, nullptr);
    enqueue_each(queue, count, f);
    return cudaPeekAtLastError();
}

template <class Iterator>
using value_t = CUB_NS_QUALIFIER::detail::it_value_t<Iterator>;

/// CUB's mark for values, flags or an operation that a call does not have.
template <class T>
constexpr bool is_given = !std::is_same_v<std::remove_cv_t<T>, CUB_NS_QUALIFIER::NullType>;

/// A plain pointer in place of a vector's iterator or a thrust::device_ptr, which keeps the kernel short.
template <class Iterator>
auto unwrap(Iterator iterator) {
    return THRUST_NS_QUALIFIER::try_unwrap_contiguous_iterator(iterator);
}

/// An iterator's items as values, and not as its proxies.
template <class In>
struct Values {
    In in;
    __device__ value_t<In> operator[](Index i) { return in[i]; }
};

template <class In>
auto values_of(In in) {
    using Plain = decltype(parallel::unwrap(in));
    if constexpr (std::is_pointer_v<Plain>) {
        return as_input(parallel::unwrap(in));
    } else {
        return Values<In>{in};
    }
}

}  // namespace cu2cl::parallel
