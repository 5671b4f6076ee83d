// What WarpReduce runs. It pairs values as NVIDIA's does, so that a float sum rounds the same.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/util_ptx.cuh>

CUB_NAMESPACE_BEGIN
namespace detail {

template <class T, int Size>
struct WarpReduceShfl {
    using TempStorage = NullType;
    __device__ WarpReduceShfl(TempStorage&) {}

    template <bool AreAllValid, class Op>
    __device__ T Reduce(T input, int valid_items, Op op) {
        return steps<1>(input, op, AreAllValid ? Size : min(valid_items, Size));
    }

    template <bool FlagsHeads, class Flag, class Op>
    __device__ T SegmentedReduce(T input, Flag flag, Op op) {
        const unsigned tails = __ballot_sync(Warp::mask(), bool(flag)) >> Warp::first() >> FlagsHeads;
        return steps<1>(input, op, __ffs((tails | 1u << (Size - 1)) & ~0u << Warp::lane()));
    }

private:
    using Warp = cu2cl::parallel::LogicalWarp<Size>;

    template <int Distance, class Op>
    __device__ static T steps(T value, Op op, int end) {
        if constexpr (Distance < Size) {
            const int from = Warp::lane() + Distance;
            T other = Warp::read(value, min(from, Size - 1));
            if (from < end) value = op(value, other);
            return steps<2 * Distance>(value, op, end);
        } else {
            return value;
        }
    }
};

}  // namespace detail
CUB_NAMESPACE_END
