#pragma once

#include "../../cu2cl_detail/arrangement.h"
#include "../util_type.cuh"

namespace cub {

template <class T, int X, int Items, bool TimeSlicing = false, int Y = 1, int Z = 1>
class BlockExchange {
    static constexpr int threads = X * Y * Z, warp = threads < 32 ? threads : 32;

public:
    struct TempStorage {
        cu2cl::parallel::Slots<T, threads * Items> tile;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockExchange)

#define CU2CL_EXCHANGE(Name, from, to)                                       \
    template <class Out>                                                     \
    __device__ void Name(const T(&input)[Items], Out(&output)[Items]) {      \
        cu2cl::parallel::store_items<from>(rank(), &shared_.tile[0], input); \
        __syncthreads();                                                     \
        cu2cl::parallel::load_items<to>(rank(), &shared_.tile[0], output);   \
    }                                                                        \
    __device__ void Name(T(&items)[Items]) { Name(items, items); }
    CU2CL_EXCHANGE(StripedToBlocked, threads, 1)
    CU2CL_EXCHANGE(BlockedToStriped, 1, threads)
    CU2CL_EXCHANGE(WarpStripedToBlocked, warp, 1)
    CU2CL_EXCHANGE(BlockedToWarpStriped, 1, warp)
#undef CU2CL_EXCHANGE

#define CU2CL_SCATTER(Name, to)                                                          \
    template <class Out, class Place>                                                    \
    __device__ void Name(T(&input)[Items], Out(&output)[Items], Place(&places)[Items]) { \
        cu2cl::parallel::scatter_items(&shared_.tile[0], input, places);                 \
        __syncthreads();                                                                 \
        cu2cl::parallel::load_items<to>(rank(), &shared_.tile[0], output);               \
    }                                                                                    \
    template <class Place>                                                               \
    __device__ void Name(T(&items)[Items], Place(&places)[Items]) {                      \
        Name(items, items, places);                                                      \
    }
    CU2CL_SCATTER(ScatterToBlocked, 1)
    CU2CL_SCATTER(ScatterToStriped, threads)
#undef CU2CL_SCATTER
};

}  // namespace cub
