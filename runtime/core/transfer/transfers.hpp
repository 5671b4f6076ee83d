// Copies and fills in a stream, between any two kinds of memory.
#pragma once

#include <cstdint>

#include "core/memory/address_space.hpp"
#include "core/memory/box.hpp"
#include "core/streams/streams.hpp"

namespace cu2cl::runtime {

/// An asynchronous transfer still waits wherever CUDA's does, as for pageable memory. One in a graph never reads that
/// early, since a node before it may write it.
enum class Timing : std::uint8_t { synchronous, asynchronous, in_graph };

class Transfers {
public:
    Transfers(Streams& streams, const AddressSpace& space) : streams_(streams), space_(space) {}

    void copy(Layout to, Layout from, cu2clExtent extent, cu2clMemcpyKind kind, cu2clStream_t stream, Timing timing);
    void fill(Layout to, Pattern pattern, cu2clExtent extent, cu2clStream_t stream);

private:
    Streams& streams_;
    const AddressSpace& space_;
};

}  // namespace cu2cl::runtime
