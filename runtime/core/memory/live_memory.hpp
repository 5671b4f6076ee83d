// Host memory that a running kernel and the host see each other write, on a device that otherwise works on a copy.
#pragma once

#include <memory>

#include "core/memory/allocation.hpp"
#include "core/memory/spacing.hpp"

namespace cu2cl::runtime {

/// A buffer that `device` keeps in the host's memory, shown again near `place`. Null if the device has no such buffers,
/// no need of them, or no room.
std::shared_ptr<Allocation> live_allocation(Device& device, Zone::Place place, std::size_t size, MemoryKind kind);

}  // namespace cu2cl::runtime
