// Every memcpy_async is a plain copy: a thread's share is done by the time that it arrives or commits.
#pragma once

#include <cuda/__barrier/aligned_size.h>
#include <cuda/__barrier/barrier_block_scope.h>
#include <cuda/__fwd/pipeline.h>

#include "../../cu2cl_detail/shared_copy.h"

namespace cu2cl::parallel {

template <class Sync>
constexpr bool completes_copies = false;
template <cuda::thread_scope Scope, class Completion>
constexpr bool completes_copies<cuda::barrier<Scope, Completion>> = true;
template <cuda::thread_scope Scope>
constexpr bool completes_copies<cuda::pipeline<Scope>> = true;

template <class T, class Size>
constexpr std::size_t known_alignment = alignof(std::conditional_t<std::is_void_v<T>, char, T>);
template <class T, std::size_t Alignment>
constexpr std::size_t known_alignment<T, cuda::aligned_size_t<Alignment>> = Alignment;

}  // namespace cu2cl::parallel

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA

enum class async_contract_fulfillment { none, async };

template <class Group, class To, class From, class Size, class Sync,
          class = std::enable_if_t<cu2cl::parallel::completes_copies<Sync>>>
__host__ __device__ async_contract_fulfillment memcpy_async(const Group& group, To* to, const From* from, Size bytes,
                                                            Sync&) {
    using namespace cu2cl::parallel;
    constexpr std::size_t of_target = known_alignment<To, Size>, of_source = known_alignment<From, Size>;
    copy_share<(of_target < of_source ? of_target : of_source)>(to, from, bytes, group.thread_rank(), group.size());
    return async_contract_fulfillment::none;
}

template <class To, class From, class Size, class Sync,
          class = std::enable_if_t<cu2cl::parallel::completes_copies<Sync>>>
__host__ __device__ async_contract_fulfillment memcpy_async(To* to, const From* from, Size bytes, Sync& sync) {
    return ::cuda::memcpy_async(cu2cl::parallel::Alone(), to, from, bytes, sync);
}

_LIBCUDACXX_END_NAMESPACE_CUDA

namespace cuda::device {

template <class T, std::size_t Alignment>
__device__ async_contract_fulfillment memcpy_async_tx(T* to, const T* from, aligned_size_t<Alignment> bytes,
                                                      barrier<thread_scope_block>& gate) {
    ::cuda::memcpy_async(to, from, bytes, gate);
    gate.pay(unsigned(bytes));
    return async_contract_fulfillment::async;
}

}  // namespace cuda::device
