// Stream-ordered allocation. Any allocation is usable at once and outlives its last use, so the stream matters only in
// a stream capture or behind a host function.
#pragma once

#include "core/memory/pools.hpp"
#include "core/streams/stream.hpp"

namespace cu2cl::runtime {

/// Null for no bytes.
void* allocate_in_stream(Pools& pools, cu2clMemPool_t handle, std::size_t size, Stream& stream);

/// Frees device or managed memory, whichever call made it. `stream` may be null.
void free_allocation(Pools& pools, Allocation& allocation, Stream* stream);

}  // namespace cu2cl::runtime
