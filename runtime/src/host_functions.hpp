// Host functions in stream order. As in CUDA, one thread of the runtime's own calls them all.
#pragma once

#include <functional>

#include "device.hpp"

namespace cu2cl::runtime {

/// Calls `function` after the queue's work so far, and holds its later work until that returns. It is told
/// whether that work has failed.
void enqueue_host_function(Queue& queue, std::function<void(cu2clError_t)> function);

/// Orders the caller after those that have returned. A wait through the driver does so too, but out of TSan's sight.
void acquire_host_function_writes();

/// Whether the caller is one of those functions.
bool inside_host_function();

/// Whether all of them have returned, or do so within `patience`.
bool host_functions_finish(std::chrono::milliseconds patience);

}  // namespace cu2cl::runtime
