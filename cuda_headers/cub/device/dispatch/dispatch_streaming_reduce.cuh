#pragma once

#include <cub/device/dispatch/dispatch_reduce.cuh>

CUB_NAMESPACE_BEGIN
namespace detail::reduce {

/// Finds an extreme and its index.
template <class In, class Out, class PartOffset, class Offset, class Op, class T>
struct dispatch_streaming_arg_reduce_t {
    static cudaError_t Dispatch(void* scratch, size_t& bytes, In in, Out out, Offset count, Op op, T if_empty,
                                cudaStream_t stream) {
        using Items = ArgIndexInputIterator<decltype(cu2cl::parallel::unwrap(in)), Offset, T>;
        using Pair = KeyValuePair<Offset, T>;
        return DispatchReduce<Items, Out, Offset, Op, empty_problem_init_t<Pair>, Pair>::Dispatch(
            scratch, bytes, Items(cu2cl::parallel::unwrap(in)), out, count, op, {Pair(1, if_empty)}, stream);
    }
};

}  // namespace detail::reduce
CUB_NAMESPACE_END
