// Masks of consecutive bits, by shifts.
#pragma once

#include <cuda/std/cstdint>

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA_PTX

/// A shift by 32 or more gives 0, as on the GPU.
__device__ inline unsigned bmsk_clamp(unsigned first, unsigned width) { return ~(~0u << width) << first; }
__device__ inline unsigned bmsk_wrap(unsigned first, unsigned width) { return bmsk_clamp(first % 32, width % 32); }

_LIBCUDACXX_END_NAMESPACE_CUDA_PTX
