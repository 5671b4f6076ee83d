// The library's own CUDA kernels. They are PTX, so that building it takes no nvcc. Guarded by runtime_mutex().
#pragma once

#include <string>

#include "cuda_driver.hpp"

namespace cu2cl::interop {

/// A stream that waits for no other, in the current context.
CUstream own_stream();

/// Enqueues an empty kernel, so that a wait for `stream` covers all that a kernel there would follow. Neither a wait
/// alone nor an event takes in the work that the default stream orders before it.
void take_place_in(CUstream stream);

/// Stores at `to` those of the `size` bytes of `fresh` that differ from `old`, which is on the GPU. The rest
/// are not touched, so what another stream has written there survives. Enqueued in own_stream().
void write_changed_bytes(CUdeviceptr to, CUdeviceptr fresh, bool fresh_on_gpu, CUdeviceptr old, std::size_t size);

/// Prints through CUDA's printf, so that the text appears when and where a CUDA kernel's would.
void print_in_stream(const std::string& text, CUstream stream);

/// Fails as a CUDA kernel does after an assert or a trap: every later call in the context returns the error.
void fail_in_stream(bool assertion, CUstream stream);

/// Frees the GPU memory that write_changed_bytes() keeps.
void release_scratch();

}  // namespace cu2cl::interop
