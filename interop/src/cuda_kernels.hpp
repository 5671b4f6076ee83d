// The library's own CUDA kernels. They are PTX, so that building it takes no nvcc. Guarded by runtime_mutex().
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// A stream that waits for no other, in the current context.
CUstream own_stream();

/// Waits for own_stream() also when an exception is on its way, since pending copies use blocks that are then freed.
template <class Enqueue>
void copy_and_wait(Enqueue enqueue) {
    try {
        enqueue();
    } catch (...) {
        driver().cuStreamSynchronize(own_stream());
        throw;
    }
    synchronize(own_stream());
}

/// Copies in that stream, and waits for it.
void read_from_cuda(void* to, Range from);

/// Memory for work in that stream. It is the caller's until the next call.
CUdeviceptr scratch_on_gpu(std::size_t size);

/// A word that stays zero.
CUdeviceptr zero_on_gpu();

/// Enqueues an empty kernel, so that a wait for `stream` covers all that a kernel there would follow. Neither a wait
/// alone nor an event takes in the work that the default stream orders before it.
void take_place_in(CUstream stream);

/// Stores at `to` those of the `size` bytes of `fresh` that differ from `old`, which is on the GPU. The rest
/// are not touched, so what another stream has written there survives. Enqueued in own_stream().
void write_changed_bytes(CUdeviceptr to, CUdeviceptr fresh, bool fresh_on_gpu, CUdeviceptr old, std::size_t size);

/// Words on the GPU: where they belong, what a kernel has made of them, and what it started from.
struct ChangedWords {
    CUdeviceptr to;
    CUdeviceptr fresh;
    CUdeviceptr old;
    std::size_t count;
    /// 4 or 8.
    std::size_t word_bytes;
};

/// What came of storing words that other kernels may update atomically.
enum class Exchange : std::uint8_t {
    stored,
    /// Another kernel had changed one of them, so none was stored.
    refused,
    /// Another kernel changed one while they were being stored, and that one alone was left out.
    torn,
};

/// Stores the words that differ from `old`, provided that `to` still holds the old ones. It waits for own_stream().
Exchange exchange_changed_words(std::span<const ChangedWords> all);

/// Prints through CUDA's printf, so that the text appears when and where a CUDA kernel's would.
void print_in_stream(const std::string& text, CUstream stream);

/// Fails as a CUDA kernel does after an assert or a trap: every later call in the context returns the error.
void fail_in_stream(bool assertion, CUstream stream);

/// Frees the GPU memory that the functions above keep.
void release_scratch();

}  // namespace cu2cl::interop
