#pragma once

#include "../../cu2cl_detail/warp_lanes.h"
#include "../block/block_load.cuh"

namespace cub {

enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };

template <class T, int Items, WarpLoadAlgorithm Algorithm = WARP_LOAD_DIRECT, int Size = 32>
class WarpLoad {
public:
    struct TempStorage {};
    __device__ WarpLoad() {}
    __device__ WarpLoad(TempStorage&) {}

    template <class Iterator, class... Bounds>
    __device__ void Load(Iterator tile, T (&items)[Items], Bounds... bounds) {
        constexpr int stripe = Algorithm == WARP_LOAD_STRIPED ? Size : 1;
        cu2cl::parallel::load_items<stripe>(cu2cl::parallel::LogicalWarp<Size>::lane(), tile, items, bounds...);
    }
};

}  // namespace cub
