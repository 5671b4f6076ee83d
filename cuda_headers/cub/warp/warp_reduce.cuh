#pragma once

#include "../../cu2cl_detail/warp_lanes.h"
#include "../util_type.cuh"

namespace cub {

template <class T, int Size = 32>
class WarpReduce {
    using Warp = cu2cl::parallel::LogicalWarp<Size>;

public:
    struct TempStorage {};
    __device__ WarpReduce(TempStorage&) {}

    template <class Op>
    __device__ T Reduce(T input, Op op, int valid_items = Size) {
        return steps<1>(input, op, min(valid_items, Size));
    }
    __device__ T Sum(T input, int valid_items = Size) { return Reduce(input, cub::Sum(), valid_items); }

    template <class Flag, class Op>
    __device__ T HeadSegmentedReduce(T input, Flag is_head, Op op) {
        return steps<1>(input, op, end_of_segment(flags_of(is_head) >> 1));
    }
    template <class Flag, class Op>
    __device__ T TailSegmentedReduce(T input, Flag is_tail, Op op) {
        return steps<1>(input, op, end_of_segment(flags_of(is_tail)));
    }
    template <class Flag>
    __device__ T HeadSegmentedSum(T input, Flag is_head) {
        return HeadSegmentedReduce(input, is_head, cub::Sum());
    }
    template <class Flag>
    __device__ T TailSegmentedSum(T input, Flag is_tail) {
        return TailSegmentedReduce(input, is_tail, cub::Sum());
    }

private:
    __device__ static unsigned flags_of(bool flag) { return __ballot_sync(Warp::mask(), flag) >> Warp::first(); }
    __device__ static int end_of_segment(unsigned tails) {
        return __ffs((tails | 1u << (Size - 1)) & ~0u << Warp::lane());
    }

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

}  // namespace cub
