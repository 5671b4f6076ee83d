// What libcu++'s atomics, latches and semaphores call in a kernel, in place of its PTX.
#pragma once

#include <cuda/std/__atomic/functions/host.h>
#include <cuda/std/__atomic/platform.h>
#include <cuda/std/__atomic/scopes.h>

#include "../../../cu2cl_detail/atomic_words.h"

_LIBCUDACXX_BEGIN_NAMESPACE_STD

template <class Scope>
__device__ void __atomic_thread_fence_cuda(int order, Scope) {
    if (order == __ATOMIC_RELAXED) return;
    if constexpr (::std::is_same_v<Scope, __thread_scope_system_tag>) {
        __threadfence_system();
    } else if constexpr (::std::is_same_v<Scope, __thread_scope_device_tag>) {
        __threadfence();
    } else {
        __threadfence_block();
    }
}

__device__ inline void __atomic_signal_fence_cuda(int) {}

template <class T, class Scope>
__device__ ::std::remove_cv_t<T> __atomic_load_n_cuda(T* source, int order, Scope scope) {
    if (order == __ATOMIC_SEQ_CST) __atomic_thread_fence_cuda(order, scope);
    const auto value = ::cu2cl::atomics::load(const_cast<::std::remove_cv_t<T>*>(source));
    __atomic_thread_fence_cuda(order, scope);
    return value;
}

template <class T, class Scope>
__device__ bool __atomic_compare_exchange_cuda(T* target, ::std::remove_cv_t<T>* expected, ::std::remove_cv_t<T> value,
                                               bool, int order, int order_of_failure, Scope scope) {
    __atomic_thread_fence_cuda(order, scope);
    const bool is_done = ::cu2cl::atomics::replace(const_cast<::std::remove_cv_t<T>*>(target), *expected, value);
    __atomic_thread_fence_cuda(is_done ? order : order_of_failure, scope);
    return is_done;
}

// A fence on each side gives any order.
#define CU2CL_ORDERED(name, operation)                                                                     \
    template <class T, class Operand, class Scope>                                                         \
    __device__ ::std::remove_cv_t<T> name(T* target, Operand operand, int order, Scope scope) {            \
        __atomic_thread_fence_cuda(order, scope);                                                          \
        const auto old = ::cu2cl::atomics::operation(const_cast<::std::remove_cv_t<T>*>(target), operand); \
        __atomic_thread_fence_cuda(order, scope);                                                          \
        return old;                                                                                        \
    }
CU2CL_ORDERED(__atomic_store_n_cuda, exchange)
CU2CL_ORDERED(__atomic_exchange_n_cuda, exchange)
CU2CL_ORDERED(__atomic_fetch_add_cuda, fetch_add)
CU2CL_ORDERED(__atomic_fetch_sub_cuda, fetch_sub)
CU2CL_ORDERED(__atomic_fetch_and_cuda, fetch_and)
CU2CL_ORDERED(__atomic_fetch_or_cuda, fetch_or)
CU2CL_ORDERED(__atomic_fetch_xor_cuda, fetch_xor)
CU2CL_ORDERED(__atomic_fetch_min_cuda, fetch_min)
CU2CL_ORDERED(__atomic_fetch_max_cuda, fetch_max)
#undef CU2CL_ORDERED

_LIBCUDACXX_END_NAMESPACE_STD
