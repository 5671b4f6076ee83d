// Where device-wide algorithms put their kernels, and get their scratch memory. Each runs twice: first as a
// rehearsal, which launches nothing and only adds up that memory.
//
// No block ever waits for another, since OpenCL does not promise that two of them run at the same time.
#pragma once

#include <cuda_runtime.h>

#include <climits>
#include <cstdint>

#include "views.h"

namespace cu2cl::parallel {

constexpr int block_threads = 256;

inline Index parts_of(Index count, Index part) { return (count + part - 1) / part; }

class Queue {
public:
    Queue() = default;
    Queue(cudaStream_t on, void* scratch)
        : stream(on), is_real(true), scratch_(static_cast<char*>(scratch) + -std::uintptr_t(scratch) % alignment) {}

    template <class T>
    T* take(Index count) {
        const std::size_t offset = used_;
        used_ += parts_of((count > 0 ? count : 1) * sizeof(T), alignment) * alignment;
        return is_real ? reinterpret_cast<T*>(scratch_ + offset) : nullptr;
    }

    bool needs_scratch() const { return used_ > 0; }
    std::size_t scratch_bytes() const { return used_ + alignment; }

    void note(cudaError_t result) {
        if (error == cudaSuccess) error = result;
    }

    /// For algorithms that count items in 32 bits.
    void require_small(Index count) {
        if (count > UINT_MAX) note(cudaErrorInvalidValue);
    }

    void copy(void* to, const void* from, std::size_t bytes) {
        if (is_real && bytes > 0) note(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    }

    cudaStream_t stream = nullptr;
    bool is_real = false;
    cudaError_t error = cudaSuccess;

private:
    static constexpr std::size_t alignment = 256;
    char* scratch_ = nullptr;
    std::size_t used_ = 0;
};

/// One kernel then serves both T* and const T*.
template <class In>
auto as_input(In in) {
    if constexpr (std::is_pointer_v<In>) {
        return static_cast<const std::remove_pointer_t<In>*>(in);
    } else {
        return in;
    }
}

template <class F>
__global__ void for_each_index(Index count, F f) {
    const Index i = Index(blockIdx.x) * block_threads + threadIdx.x;
    if (i < count) f(i);
}

template <class F>
void enqueue_each(Queue& queue, Index count, F f) {
    if (!queue.is_real || count <= 0) return;
    for_each_index<F><<<parts_of(count, block_threads), block_threads, 0, queue.stream>>>(count, f);
}

template <class In, class Out>
void enqueue_copy(Queue& queue, In in, Index count, Out out) {
    if constexpr (std::is_pointer_v<In> && std::is_same_v<decltype(as_input(in)), decltype(as_input(out))>) {
        if (in != out) queue.copy(out, in, count * sizeof *in);
    } else {
        enqueue_each(queue, count, Copy<In, Out>{in, out});
    }
}

}  // namespace cu2cl::parallel
