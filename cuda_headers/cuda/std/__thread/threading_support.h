// NVIDIA's, but that a kernel's thread waits by a plain poll, in which it yields to the others without a clock.
#pragma once

#define __cccl_thread_poll_with_backoff __cccl_thread_poll_with_sleeps
#include_next <cuda/std/__thread/threading_support.h>
#undef __cccl_thread_poll_with_backoff

_LIBCUDACXX_BEGIN_NAMESPACE_STD

template <class Test>
__host__ __device__ bool __cccl_thread_poll_with_backoff(Test&& is_ready) {
#ifdef __CUDA_ARCH__
    while (!is_ready()) {
    }
    return true;
#else
    return __cccl_thread_poll_with_sleeps(is_ready);
#endif
}

/// A `limit` of zero is none.
template <class Test>
__host__ __device__ bool __cccl_thread_poll_with_backoff(Test&& is_ready, chrono::nanoseconds limit) {
#ifdef __CUDA_ARCH__
    const auto start = chrono::high_resolution_clock::now();
    while (!is_ready()) {
        if (limit.count() != 0 && chrono::high_resolution_clock::now() - start > limit) return false;
    }
    return true;
#else
    return __cccl_thread_poll_with_sleeps(is_ready, limit);
#endif
}

_LIBCUDACXX_END_NAMESPACE_STD
