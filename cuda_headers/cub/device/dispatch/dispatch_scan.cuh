#pragma once

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_scan.h"

CUB_NAMESPACE_BEGIN

enum class ForceInclusive { Yes, No };

namespace detail::scan {

template <class In, class Initial>
using initial_t =
    ::std::conditional_t<cu2cl::parallel::is_given<Initial>, typename Initial::value_type, it_value_t<In>>;

/// A FutureValue is in device memory, and the host waits for it. InputValue tells it from a plain one only by its
/// layout.
template <class T>
T value_in(cu2cl::parallel::Queue& queue, InputValue<T>& given) {
    struct Layout {
        bool is_future;
        alignas(T) alignas(T*) const T* address;
    } layout;
    static_assert(sizeof layout <= sizeof given);
    memcpy(&layout, static_cast<const void*>(&given), sizeof layout);
    if (!layout.is_future) return given;
    T value{};
    queue.copy(&value, layout.address, sizeof value);
    if (queue.is_real) queue.note(cudaStreamSynchronize(queue.stream));
    return value;
}

}  // namespace detail::scan

template <class In, class Out, class Op, class Initial, class Offset,
          class Total = ::cuda::std::__accumulator_t<Op, detail::it_value_t<In>, detail::scan::initial_t<In, Initial>>,
          ForceInclusive Inclusive = ForceInclusive::No>
struct DispatchScan {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, Op op, Initial initial, Offset count,
                                cudaStream_t stream) {
        using namespace cu2cl::parallel;
        const StoreScan<decltype(unwrap(out))> store{unwrap(out),
                                                     !is_given<Initial> || Inclusive == ForceInclusive::Yes};
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            if constexpr (is_given<Initial>) {
                enqueue_scan<Total>(queue, values_of(in), count, op, detail::scan::value_in(queue, initial), true,
                                    store);
            } else {
                enqueue_scan<Total>(queue, values_of(in), count, op, Total(), false, store);
            }
        });
    }
};

CUB_NAMESPACE_END
