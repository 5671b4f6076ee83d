// Unwinds a function that never returns, such as a kernel in a loop with no exit: any path from its start shows how it
// has built its frame.
#pragma once

#include "core/faults/frame_exit.hpp"

namespace cu2cl::runtime {

/// No symbol tells where a function starts, so `is_caller` must confirm the return address that a start leads to.
std::optional<Frame> caller_by_entry(const Frame& frame, bool (*is_caller)(std::uintptr_t));

}  // namespace cu2cl::runtime
