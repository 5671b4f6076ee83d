#pragma once

#include <cub/iterator/arg_index_input_iterator.cuh>

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_reduce.h"

CUB_NAMESPACE_BEGIN
namespace detail::reduce {

/// An initial value that is only the result for no items.
template <class T>
struct empty_problem_init_t {
    T init;
    __host__ __device__ operator T() const { return init; }
};

template <class Initial>
constexpr bool takes_part = true;
template <class T>
constexpr bool takes_part<empty_problem_init_t<T>> = false;

template <class In, class Out>
using default_initial_t = non_void_value_t<Out, it_value_t<In>>;

/// The index of an item within its segment, which CUB's search for extremes gives.
template <class Out, class Begins, class Ends>
struct IndexInSegment {
    Out out;
    Begins begins;
    Ends ends;
    cu2cl::parallel::Index segment;

    __device__ IndexInSegment operator[](cu2cl::parallel::Index i) const { return {out, begins, ends, i}; }
    template <class Pair>
    __device__ void operator=(Pair found) {
        if (ends[segment] > begins[segment]) found.key -= begins[segment];
        out[segment] = found;
    }
};

}  // namespace detail::reduce

template <class In, class Out, class Offset, class Op, class Initial = detail::reduce::default_initial_t<In, Out>,
          class Total = ::cuda::std::__accumulator_t<Op, detail::it_value_t<In>, Initial>>
struct DispatchReduce {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, Offset count, Op op, Initial initial,
                                cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce<Total>(queue, values_of(in), count, op, initial, detail::reduce::takes_part<Initial>,
                                  unwrap(out));
        });
    }
};

template <class In, class Out, class Offset, class Op, class F, class Initial>
struct DispatchTransformReduce {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, Offset count, Op op, Initial initial,
                                cudaStream_t stream, F f) {
        using namespace cu2cl::parallel;
        using Total = ::cuda::std::__accumulator_t<Op, detail::invoke_result_t<F, value_t<In>>, Initial>;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce<Total>(queue, mapped(values_of(in), f), count, op, initial, true, unwrap(out));
        });
    }
};

template <class In, class Out, class Begins, class Ends, class Offset, class Op, class...>
struct DispatchSegmentedReduce {
    template <class Given>
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, long long segments, Begins begins,
                                Ends ends, Op op, Given initial, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        auto firsts = values_of(begins);
        auto limits = values_of(ends);
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            if constexpr (detail::reduce::takes_part<Given>) {
                using Total = ::cuda::std::__accumulator_t<Op, value_t<In>, Given>;
                enqueue_reduce_segments<Total>(queue, values_of(in), segments, firsts, limits, op, initial, true,
                                               unwrap(out));
            } else {
                const detail::reduce::IndexInSegment<decltype(unwrap(out)), decltype(firsts), decltype(limits)>
                    relative{unwrap(out), firsts, limits, 0};
                enqueue_reduce_segments(queue, values_of(in), segments, firsts, limits, op, initial.init, false,
                                        relative);
            }
        });
    }
};

CUB_NAMESPACE_END
