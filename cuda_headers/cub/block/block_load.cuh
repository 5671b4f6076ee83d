#pragma once

#include "../../cu2cl_detail/arrangement.h"
#include "../util_type.cuh"

namespace cub {

/// Only the striped one gives another arrangement; none needs shared memory here.
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT,
    BLOCK_LOAD_STRIPED,
    BLOCK_LOAD_VECTORIZE,
    BLOCK_LOAD_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,
};

template <class Iterator, class T, int Items, class... Bounds>
__device__ void LoadDirectBlocked(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::load_items<1>(rank, tile, items, bounds...);
}

template <int Threads, class Iterator, class T, int Items, class... Bounds>
__device__ void LoadDirectStriped(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::load_items<Threads>(rank, tile, items, bounds...);
}

template <class Iterator, class T, int Items, class... Bounds>
__device__ void LoadDirectWarpStriped(int rank, Iterator tile, T (&items)[Items], Bounds... bounds) {
    cu2cl::parallel::load_items<32>(rank, tile, items, bounds...);
}

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1>
class BlockLoad {
public:
    struct TempStorage {};
    __device__ BlockLoad() {}
    __device__ BlockLoad(TempStorage&) {}

    template <class Iterator, class... Bounds>
    __device__ void Load(Iterator tile, T (&items)[Items], Bounds... bounds) {
        constexpr int stripe = Algorithm == BLOCK_LOAD_STRIPED ? X * Y * Z : 1;
        cu2cl::parallel::load_items<stripe>(cu2cl::parallel::thread_rank<X, Y, Z>(), tile, items, bounds...);
    }
};

}  // namespace cub
