// Stream-ordered allocation. Any allocation is usable at once and outlives its last use, so the stream matters only
// when it is being captured.
#pragma once

#include <cu2cl/graphs.h>

#include <array>
#include <map>
#include <memory>

#include "memory.hpp"
#include "streams.hpp"

namespace cu2cl::runtime {

/// An allocation that a graph makes. It has the same address in each launch, so it is kept as long as the graph is.
struct GraphMemory {
    explicit GraphMemory(Address start) : address(start) {}
    ~GraphMemory();
    GraphMemory(const GraphMemory&) = delete;
    GraphMemory& operator=(const GraphMemory&) = delete;

    Address address;
    /// Whether a launch has allocated it, and nothing has freed it since.
    bool live = false;
};

struct Pool {
    std::size_t limit = 0;
    std::uint64_t used = 0;
    /// By cu2clMemPoolAttr, with CUDA's defaults.
    std::array<std::uint64_t, 9> attributes{0, 1, 1, 1};
};

struct Pools {
    void clear();

    HandleTable<Pool, cu2clMemPool_t> all;
    /// Null until first used.
    cu2clMemPool_t standard = nullptr;
    /// Null for the standard one.
    cu2clMemPool_t current = nullptr;
    std::map<Address, cu2clMemPool_t> owners;
    std::map<Address, std::weak_ptr<GraphMemory>> of_graphs;
};

/// Frees device or managed memory, whichever call made it. `stream` may be null.
void free_allocation(Allocation& allocation, Stream* stream);

}  // namespace cu2cl::runtime
