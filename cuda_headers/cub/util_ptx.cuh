// CUB's helpers for warps and bits, without PTX.
#pragma once

#include <cub/util_debug.cuh>
#include <cub/util_type.cuh>

#include "../cu2cl_detail/warp_lanes.h"

CUB_NAMESPACE_BEGIN

template <class Bits>
__device__ unsigned BFE(Bits source, unsigned first, unsigned width) {
    return unsigned(source >> first) & ~(~0u << width);
}

__device__ inline int RowMajorTid(int x, int y, int z) {
    return (z == 1 ? 0 : threadIdx.z * x * y) + (y == 1 ? 0 : threadIdx.y * x) + threadIdx.x;
}

template <int Size>
__host__ __device__ unsigned WarpMask(unsigned logical_warp) {
    return ~0u >> (32 - Size) << (Size < 32 && (Size & (Size - 1)) == 0 ? logical_warp * Size : 0);
}

template <int Size, class T>
__device__ T ShuffleIndex(T input, int lane, unsigned members) {
    return cu2cl::parallel::read_lane(members, input, cu2cl::parallel::LogicalWarp<Size>::first() + lane % Size);
}

template <int Size, class T>
__device__ T ShuffleUp(T input, int distance, int first_lane, unsigned members) {
    const int lane = cu2cl::parallel::LogicalWarp<Size>::lane();
    return ShuffleIndex<Size>(input, lane - distance < first_lane % Size ? lane : lane - distance, members);
}

template <int Size, class T>
__device__ T ShuffleDown(T input, int distance, int last_lane, unsigned members) {
    const int lane = cu2cl::parallel::LogicalWarp<Size>::lane();
    return ShuffleIndex<Size>(input, lane + distance > last_lane % Size ? lane : lane + distance, members);
}

template <int Bits, int Lanes = 32>
__device__ unsigned MatchAny(unsigned label) {
    return __match_any_sync(~0u >> (32 - Lanes), label & ~0u >> (32 - Bits));
}

namespace detail {

__device__ inline unsigned LogicShiftLeft(unsigned value, unsigned count) { return value << count; }
__device__ inline unsigned LogicShiftRight(unsigned value, unsigned count) { return value >> count; }

}  // namespace detail

CUB_NAMESPACE_END
