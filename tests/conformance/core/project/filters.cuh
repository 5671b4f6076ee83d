// Kernels, device variables and launches that live in a header, which is included twice.
#pragma once
#include "config.h"

namespace image {
static __constant__ int taps[3] = {1, 2, 1};

namespace detail {
static __device__ __forceinline__ int clamp(int v, int size) { return v < 0 ? 0 : v >= size ? size - 1 : v; }
}

static __global__ void __launch_bounds__(AREA) smooth(const real *__restrict__ in, real *__restrict__ out, kernel_t kernel) {
    __shared__ real tile[TILE][TILE + 1];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[AT(y, x)];
    __syncthreads();
    real sum = 0;
    for (int k = -1; k <= 1; k++) sum += taps[k + 1] * tile[detail::clamp(y + k * kernel.steps, TILE)][x];
    out[AT(y, x)] = sum * kernel.gain;
}

inline void run_smooth(const real *in, real *out) { smooth<<<1, dim3(TILE, TILE)>>>(in, out, kernel_t{2, MAXFLOAT_STEPS}); }
}
