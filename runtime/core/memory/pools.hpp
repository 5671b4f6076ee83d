// The accounts of stream-ordered allocation: pools, and the memory of graphs.
#pragma once

#include <cu2cl/graphs.h>

#include <array>
#include <map>
#include <memory>

#include "core/memory/heap.hpp"
#include "core/support/handle_table.hpp"

namespace cu2cl::runtime {

struct Pools;

/// An allocation that a graph makes. It has the same address in each launch, so it is kept as long as the graph is.
struct GraphMemory {
    GraphMemory(Pools& owner, Address start) : pools(owner), address(start) {}
    ~GraphMemory();
    GraphMemory(const GraphMemory&) = delete;
    GraphMemory& operator=(const GraphMemory&) = delete;

    Pools& pools;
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
    explicit Pools(Heap& program_heap) : heap(program_heap) {}

    cu2clMemPool_t standard_pool();
    cu2clMemPool_t current_pool() { return current != nullptr ? current : standard_pool(); }
    void charge(cu2clMemPool_t handle, const Allocation& allocation);
    /// Does nothing for an allocation that is from no pool.
    void refund(const Allocation& allocation);
    std::shared_ptr<GraphMemory> give_to_graph(const Allocation& allocation);
    /// Null unless it is a graph's.
    std::shared_ptr<GraphMemory> graph_memory(const Allocation& allocation) const;
    void clear();

    Heap& heap;
    HandleTable<Pool, cu2clMemPool_t> all;
    /// Null until first used.
    cu2clMemPool_t standard = nullptr;
    /// Null for the standard one.
    cu2clMemPool_t current = nullptr;
    std::map<Address, cu2clMemPool_t> owners;
    std::map<Address, std::weak_ptr<GraphMemory>> of_graphs;
    /// Freed by the program, in steps of backlogs that have not run yet.
    std::size_t deferred_bytes = 0;
};

}  // namespace cu2cl::runtime
