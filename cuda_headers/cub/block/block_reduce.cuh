#pragma once

#include "../../cu2cl_detail/block_collectives.h"
#include "../util_type.cuh"

namespace cub {

/// All of them run the same code here.
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
class BlockReduce {
public:
    struct TempStorage {
        cu2cl::parallel::ReduceStorage<T, X * Y * Z> reduce;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockReduce)

    template <class Op>
    __device__ T Reduce(T input, Op op, int num_valid = X * Y * Z) {
        const int threads = min(X * Y * Z, int(blockDim.x * blockDim.y * blockDim.z));
        const int count = min(num_valid, threads);
        if constexpr (std::is_arithmetic_v<T> && sizeof(T) >= 4) {
            if (cu2cl_has_warps()) {
                if (threads % 32 == 0)
                    return cu2cl::parallel::block_reduce_by_shuffles(shared_.reduce, rank(), input, count, op);
            }
        }
        return cu2cl::parallel::block_reduce(shared_.reduce, rank(), input, count, op);
    }

    template <int Items, class Op>
    __device__ T Reduce(T (&inputs)[Items], Op op) {
        return Reduce(cu2cl::parallel::reduce_in_order<Items>(inputs, Items, op), op);
    }

    __device__ T Sum(T input, int num_valid = X * Y * Z) { return Reduce(input, cub::Sum(), num_valid); }

    template <int Items>
    __device__ T Sum(T (&inputs)[Items]) {
        return Reduce(inputs, cub::Sum());
    }
};

}  // namespace cub
