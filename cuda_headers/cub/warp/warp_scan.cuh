#pragma once

#include "../../cu2cl_detail/warp_lanes.h"
#include "../util_type.cuh"

namespace cub {

template <class T, int Size = 32>
class WarpScan {
    using Warp = cu2cl::parallel::LogicalWarp<Size>;

public:
    struct TempStorage {};
    __device__ WarpScan(TempStorage&) {}

    __device__ T Broadcast(T input, unsigned lane) { return Warp::read(input, lane); }

    template <class Op>
    __device__ void InclusiveScan(T input, T& output, Op op) {
        output = steps<1>(input, op);
    }
    template <class Op>
    __device__ void InclusiveScan(T input, T& output, Op op, T& aggregate) {
        output = input = steps<1>(input, op);
        aggregate = Broadcast(input, Size - 1);
    }
    template <class Op>
    __device__ void InclusiveScan(T input, T& output, T initial, Op op) {
        output = op(initial, steps<1>(input, op));
    }

    template <class Op>
    __device__ void ExclusiveScan(T input, T& output, Op op) {
        output = shifted(steps<1>(input, op));
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& output, Op op, T& aggregate) {
        InclusiveScan(input, input, op, aggregate);
        output = shifted(input);
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& output, T initial, Op op) {
        Scan(input, input, output, initial, op);
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& output, T initial, Op op, T& aggregate) {
        ExclusiveScan(input, input, op, aggregate);
        output = Warp::lane() == 0 ? initial : T(op(initial, input));
    }

    template <class Op>
    __device__ void Scan(T input, T& inclusive, T& exclusive, Op op) {
        inclusive = input = steps<1>(input, op);
        exclusive = shifted(input);
    }
    template <class Op>
    __device__ void Scan(T input, T& inclusive, T& exclusive, T initial, Op op) {
        inclusive = input = op(initial, steps<1>(input, op));
        input = shifted(input);
        exclusive = Warp::lane() == 0 ? initial : input;
    }

    __device__ void InclusiveSum(T input, T& output) { InclusiveScan(input, output, Sum()); }
    __device__ void InclusiveSum(T input, T& output, T& aggregate) { InclusiveScan(input, output, Sum(), aggregate); }
    __device__ void ExclusiveSum(T input, T& output) { ExclusiveScan(input, output, T(), Sum()); }
    __device__ void ExclusiveSum(T input, T& output, T& aggregate) {
        ExclusiveScan(input, output, T(), Sum(), aggregate);
    }

private:
    __device__ static T shifted(T value) { return Warp::read(value, max(Warp::lane() - 1, 0)); }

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

}  // namespace cub
