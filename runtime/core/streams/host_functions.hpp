// Host functions in stream order. As in CUDA, no two run at the same time.
#pragma once

#include <functional>

#include "core/streams/stream.hpp"

namespace cu2cl::runtime {

/// Calls `function` after the stream's work so far, and holds its later work until that returns. It is told
/// whether that work has failed.
void enqueue_host_function(Stream& stream, std::function<void(cu2clError_t)> function);

}  // namespace cu2cl::runtime
