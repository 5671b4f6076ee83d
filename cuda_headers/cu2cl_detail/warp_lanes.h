// A logical warp: a part of a warp whose size is a power of two, or else the warp's first lanes.
#pragma once

#include "views.h"

namespace cu2cl::parallel {

__device__ inline int lane_in_warp() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

/// Here and in the collectives, templates unroll the steps, since PoCL builds shuffles in a loop unoptimised.
template <int Count>
__device__ void read_words(unsigned members, unsigned* words, int lane) {
    words[Count - 1] = __shfl_sync(members, words[Count - 1], lane);
    if constexpr (Count > 1) read_words<Count - 1>(members, words, lane);
}

/// The value of another lane.
template <class T>
__device__ T read_lane(unsigned members, T value, int lane) {
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
        return T(__shfl_sync(members, +value, lane));
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        memcpy(words, &value, sizeof value);
        read_words<(sizeof(T) + 3) / 4>(members, words, lane);
        memcpy(&value, words, sizeof value);
        return value;
    }
}

template <int Size>
struct LogicalWarp {
    static_assert(Size >= 1 && Size <= 32, "a logical warp has from 1 to 32 threads");

    __device__ static int first() { return (Size & (Size - 1)) == 0 ? lane_in_warp() / Size * Size : 0; }
    __device__ static int lane() { return lane_in_warp() - first(); }
    __device__ static unsigned mask() { return ~0u >> (32 - Size) << first(); }

    template <class T>
    __device__ static T read(T value, int from) {
        return read_lane(mask(), value, first() + from);
    }
};

}  // namespace cu2cl::parallel
