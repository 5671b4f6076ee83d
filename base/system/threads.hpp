// Threads that other libraries start.
#pragma once

#include <cstddef>
#include <functional>

namespace cu2cl::system {

/// Calls `start`, and gives the threads that it creates stacks of `bytes`, where the address space allows.
void with_thread_stacks(std::size_t bytes, const std::function<void()>& start);

}  // namespace cu2cl::system
