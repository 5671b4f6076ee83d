// What is left of the support for Thrust's own kernels.
#pragma once

#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/cuda/config.h>
#include <thrust/system/cuda/detail/util.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <cub/util_temporary_storage.cuh>

#define _CUDA_CUB_RET_IF_FAIL(call) \
    if (const cudaError_t failure = CubDebug(call)) return failure;
