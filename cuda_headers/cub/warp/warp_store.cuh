#pragma once

#include "../../cu2cl_detail/warp_lanes.h"
#include "../block/block_store.cuh"

namespace cub {

enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

template <class T, int Items, WarpStoreAlgorithm Algorithm = WARP_STORE_DIRECT, int Size = 32>
class WarpStore {
public:
    struct TempStorage {};
    __device__ WarpStore() {}
    __device__ WarpStore(TempStorage&) {}

    template <class Iterator, class... Bounds>
    __device__ void Store(Iterator tile, T (&items)[Items], Bounds... bounds) {
        constexpr int stripe = Algorithm == WARP_STORE_STRIPED ? Size : 1;
        cu2cl::parallel::store_items<stripe>(cu2cl::parallel::LogicalWarp<Size>::lane(), tile, items, bounds...);
    }
};

}  // namespace cub
