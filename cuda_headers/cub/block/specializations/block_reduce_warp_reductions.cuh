// What BlockReduce runs by default: NVIDIA's order of operations, with shuffles only where the hardware has them.
#pragma once

#include <cub/warp/warp_reduce.cuh>

#include "../../../cu2cl_detail/block_collectives.h"

CUB_NAMESPACE_BEGIN
namespace detail {

template <class T, int X, int Y, int Z>
struct BlockReduceWarpReductions {
    using TempStorage = cu2cl::parallel::ReduceStorage<T, X * Y * Z>;
    TempStorage& storage;
    __device__ BlockReduceWarpReductions(TempStorage& shared) : storage(shared) {}

    template <bool AreAllValid, class Op>
    __device__ T Reduce(T input, int valid_items, Op op) {
        const int threads = min(X * Y * Z, int(blockDim.x * blockDim.y * blockDim.z));
        const int count = AreAllValid ? threads : min(valid_items, threads), rank = RowMajorTid(X, Y, Z);
        if constexpr (::std::is_arithmetic_v<T> && sizeof(T) >= 4) {
            if (cu2cl_has_warps()) {
                if (threads % 32 == 0)
                    return cu2cl::parallel::block_reduce_by_shuffles(storage, rank, input, count, op);
            }
        }
        return cu2cl::parallel::block_reduce(storage, rank, input, count, op);
    }

    template <bool AreAllValid>
    __device__ T Sum(T input, int valid_items) {
        return Reduce<AreAllValid>(input, valid_items, ::cuda::std::plus<>());
    }
};

}  // namespace detail
CUB_NAMESPACE_END
