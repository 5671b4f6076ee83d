// NVIDIA's, but for a comparison that passes its pointers through PTX.
#pragma once

#define __atomic_memcmp __atomic_memcmp_with_ptx
#include_next <cuda/std/__atomic/types/common.h>
#undef __atomic_memcmp

_LIBCUDACXX_BEGIN_NAMESPACE_STD

__host__ __device__ inline int __atomic_memcmp(const void* a, const void* b, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        const int difference = static_cast<const unsigned char*>(a)[i] - static_cast<const unsigned char*>(b)[i];
        if (difference != 0) return difference;
    }
    return 0;
}

_LIBCUDACXX_END_NAMESPACE_STD
