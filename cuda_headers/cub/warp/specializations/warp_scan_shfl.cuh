// What WarpScan runs.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/util_ptx.cuh>

CUB_NAMESPACE_BEGIN
namespace detail {

template <class T, int Size>
struct WarpScanShfl {
    struct TempStorage {};
    __device__ explicit WarpScanShfl(TempStorage&) {}

    __device__ T Broadcast(T input, int lane) { return Warp::read(input, lane % Size); }

    template <class Op>
    __device__ void InclusiveScan(T input, T& through, Op op) {
        through = steps<1>(input, op);
    }
    template <class Op>
    __device__ void InclusiveScan(T input, T& through, Op op, T& total) {
        through = steps<1>(input, op);
        total = Warp::read(through, Size - 1);
    }

    // These make the exclusive scan of an inclusive one, and put the initial value before both.
    template <class Op, class IsInteger>
    __device__ void Update(T, T& through, T& before, Op, IsInteger) {
        before = Warp::read(through, max(Warp::lane() - 1, 0));
    }
    template <class Op, class IsInteger>
    __device__ void Update(T input, T& through, T& before, Op op, T initial, IsInteger is_integer) {
        through = op(initial, through);
        Update(input, through, before, op, is_integer);
        if (Warp::lane() == 0) before = initial;
    }
    template <class Op, class IsInteger>
    __device__ void Update(T input, T& through, T& before, T& total, Op op, IsInteger is_integer) {
        total = Warp::read(through, Size - 1);
        Update(input, through, before, op, is_integer);
    }
    template <class Op, class IsInteger>
    __device__ void Update(T input, T& through, T& before, T& total, Op op, T initial, IsInteger is_integer) {
        total = Warp::read(through, Size - 1);
        Update(input, through, before, op, initial, is_integer);
    }

private:
    using Warp = cu2cl::parallel::LogicalWarp<Size>;

    template <int Distance, class Op>
    __device__ static T steps(T value, Op op) {
        if constexpr (Distance < Size) {
            const int from = Warp::lane() - Distance;
            T other = Warp::read(value, max(from, 0));
            if (from >= 0) value = op(other, value);
            return steps<2 * Distance>(value, op);
        } else {
            return value;
        }
    }
};

}  // namespace detail
CUB_NAMESPACE_END
