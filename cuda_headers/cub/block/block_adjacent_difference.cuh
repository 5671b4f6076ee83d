#pragma once

#include "../../cu2cl_detail/block_collectives.h"
#include "../../cu2cl_detail/neighbours.h"
#include "../util_type.cuh"

namespace cub {

template <class T, int X, int Y = 1, int Z = 1>
class BlockAdjacentDifference {
public:
    struct TempStorage {
        cu2cl::parallel::Slots<T, X * Y * Z> edges;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockAdjacentDifference)

    template <int Items, class Out, class Op>
    __device__ void SubtractLeft(T (&input)[Items], Out (&output)[Items], Op op) {
        cu2cl::parallel::with_left(shared_.edges, rank(), input, input[0], false, Store<Out, Op>{output, op});
        if (rank() == 0) output[0] = input[0];
    }

    template <int Items, class Out, class Op>
    __device__ void SubtractLeft(T (&input)[Items], Out (&output)[Items], Op op, T before_tile) {
        cu2cl::parallel::with_left(shared_.edges, rank(), input, before_tile, true, Store<Out, Op>{output, op});
    }

    template <int Items, class Out, class Op>
    __device__ void SubtractRight(T (&input)[Items], Out (&output)[Items], Op op) {
        cu2cl::parallel::with_right(shared_.edges, rank(), input, input[0], false, Store<Out, Op>{output, op});
        if (rank() == X * Y * Z - 1) output[Items - 1] = input[Items - 1];
    }

    template <int Items, class Out, class Op>
    __device__ void SubtractRight(T (&input)[Items], Out (&output)[Items], Op op, T after_tile) {
        cu2cl::parallel::with_right(shared_.edges, rank(), input, after_tile, true, Store<Out, Op>{output, op});
    }

private:
    template <class Out, class Op>
    struct Store {
        Out* output;
        Op op;
        __device__ void operator()(int k, T item, T neighbour) { output[k] = op(item, neighbour); }
    };
};

}  // namespace cub
