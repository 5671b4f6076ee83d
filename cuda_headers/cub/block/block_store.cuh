#pragma once

#include "../../cu2cl_detail/arrangement.h"
#include "../util_type.cuh"

namespace cub {

/// Only the striped one gives another arrangement; none needs shared memory here.
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT,
    BLOCK_STORE_STRIPED,
    BLOCK_STORE_VECTORIZE,
    BLOCK_STORE_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED,
};

template <class Iterator, class T, int Items, class... Bounds>
__device__ void StoreDirectBlocked(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::store_items<1>(rank, tile, items, bounds...);
}

template <int Threads, class Iterator, class T, int Items, class... Bounds>
__device__ void StoreDirectStriped(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::store_items<Threads>(rank, tile, items, bounds...);
}

template <class Iterator, class T, int Items, class... Bounds>
__device__ void StoreDirectWarpStriped(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::store_items<32>(rank, tile, items, bounds...);
}

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1>
class BlockStore {
public:
    struct TempStorage {};
    __device__ BlockStore() {}
    __device__ BlockStore(TempStorage&) {}

    template <class Iterator, class... Bounds>
    __device__ void Store(Iterator tile, T (&items)[Items], Bounds... bounds) {
        constexpr int stripe = Algorithm == BLOCK_STORE_STRIPED ? X * Y * Z : 1;
        cu2cl::parallel::store_items<stripe>(cu2cl::parallel::thread_rank<X, Y, Z>(), tile, items, bounds...);
    }
};

}  // namespace cub
