#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_compact.h"
#include "../../cu2cl_detail/device_reduce.h"

namespace cu2cl::parallel {

template <class Out, class IndexOut>
struct StoreFound {
    Out out;
    IndexOut index_out;

    __device__ StoreFound& operator[](Index) { return *this; }
    template <class T>
    __device__ void operator=(Found<T> found) {
        if constexpr (is_value<IndexOut>) {
            out[0] = found.value;
            index_out[0] = found.index;
        } else {
            out[0] = value_t<Out>(found.index, found.value);
        }
    }
};

/// With NoValue for `index_out`, `out` takes a KeyValuePair. For no items, CUB reports index 1.
template <class In, class Out, class IndexOut>
cudaError_t cub_find_extreme(void* scratch, std::size_t& bytes, In in, Out out, IndexOut index_out, Index count,
                             cudaStream_t stream, bool wants_largest) {
    using T = value_t<In>;
    using Limits = cuda::std::numeric_limits<T>;
    return cub_call(scratch, bytes, stream, [&](Queue& queue) {
        enqueue_reduce(queue, Numbered<T, unwrapped_t<In>>{unwrap(in)}, count, Extreme<std::less<T>>{{}, wants_largest},
                       Found<T>{wants_largest ? Limits::lowest() : (Limits::max)(), 1}, false,
                       StoreFound<unwrapped_t<Out>, unwrapped_t<IndexOut>>{unwrap(out), unwrap(index_out)});
    });
}

}  // namespace cu2cl::parallel

namespace cub {

struct DeviceReduce {
    template <class In, class Out, class Op, class T>
    static cudaError_t Reduce(void* scratch, size_t& bytes, In in, Out out, long long count, Op op, T initial,
                              cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce<total_t<Op, T, In>>(queue, unwrap(in), count, op, initial, true, unwrap(out));
        });
    }

    template <class In, class Out, class Op, class F, class T>
    static cudaError_t TransformReduce(void* scratch, size_t& bytes, In in, Out out, long long count, Op op, F f,
                                       T initial, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        using Total = result_t<Op, T, result_t<F, value_t<In>&>>;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce<Total>(queue, mapped(unwrap(in), f), count, op, initial, true, unwrap(out));
        });
    }

    template <class In, class Out>
    static cudaError_t Sum(void* scratch, size_t& bytes, In in, Out out, long long count,
                           cudaStream_t stream = nullptr) {
        return Reduce(scratch, bytes, in, out, count, cub::Sum(), cu2cl::parallel::output_t<Out, In>(), stream);
    }

    template <class In, class Out>
    static cudaError_t Min(void* scratch, size_t& bytes, In in, Out out, long long count,
                           cudaStream_t stream = nullptr) {
        using Limits = cuda::std::numeric_limits<cu2cl::parallel::value_t<In>>;
        static_assert(Limits::is_specialized, "use Reduce, with an initial value");
        return Reduce(scratch, bytes, in, out, count, cub::Min(), (Limits::max)(), stream);
    }

    template <class In, class Out>
    static cudaError_t Max(void* scratch, size_t& bytes, In in, Out out, long long count,
                           cudaStream_t stream = nullptr) {
        using Limits = cuda::std::numeric_limits<cu2cl::parallel::value_t<In>>;
        static_assert(Limits::is_specialized, "use Reduce, with an initial value");
        return Reduce(scratch, bytes, in, out, count, cub::Max(), Limits::lowest(), stream);
    }

#define CU2CL_FIND(Name, wants_largest)                                                                              \
    template <class In, class Out, class IndexOut, class = cu2cl::parallel::value_t<IndexOut>>                       \
    static cudaError_t Name(void* scratch, size_t& bytes, In in, Out out, IndexOut index_out, long long count,       \
                            cudaStream_t stream = nullptr) {                                                         \
        return cu2cl::parallel::cub_find_extreme(scratch, bytes, in, out, index_out, count, stream, wants_largest);  \
    }                                                                                                                \
    template <class In, class Out>                                                                                   \
    static cudaError_t Name(void* scratch, size_t& bytes, In in, Out out, long long count,                           \
                            cudaStream_t stream = nullptr) {                                                         \
        return cu2cl::parallel::cub_find_extreme(scratch, bytes, in, out, cu2cl::parallel::NoValue(), count, stream, \
                                                 wants_largest);                                                     \
    }
    CU2CL_FIND(ArgMin, false)
    CU2CL_FIND(ArgMax, true)
#undef CU2CL_FIND

    template <class Keys, class KeysOut, class In, class Out, class CountOut, class Op>
    static cudaError_t ReduceByKey(void* scratch, size_t& bytes, Keys keys, KeysOut keys_out, In in, Out out,
                                   CountOut count_out, Op op, long long count, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce_by_key<value_t<Keys>, total_t<Op, value_t<In>, In>>(queue, unwrap(keys), Equality(),
                                                                               unwrap(in), count, op, unwrap(keys_out),
                                                                               unwrap(out), unwrap(count_out));
        });
    }
};

}  // namespace cub
