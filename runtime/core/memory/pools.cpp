#include "core/memory/pools.hpp"

#include <cu2cl/internal/lock.hpp>

#include <algorithm>

namespace cu2cl::runtime {

GraphMemory::~GraphMemory() {
    const std::scoped_lock lock(runtime_mutex());
    pools.of_graphs.erase(address);
    // A live one is the program's to free.
    if (!live) pools.heap.discard(address);
}

cu2clMemPool_t Pools::standard_pool() {
    if (standard == nullptr) standard = all.create();
    return standard;
}

void Pools::charge(cu2clMemPool_t handle, const Allocation& allocation) {
    Pool& pool = all.at(handle);
    owners[allocation.address] = handle;
    pool.used += allocation.size;
    for (const cu2clMemPoolAttr mark : {cu2clMemPoolAttrReservedMemHigh, cu2clMemPoolAttrUsedMemHigh}) {
        pool.attributes[mark] = std::max(pool.attributes[mark], pool.used);
    }
}

void Pools::refund(const Allocation& allocation) {
    const auto owner = owners.extract(allocation.address);
    if (owner && all.contains(owner.mapped())) all.at(owner.mapped()).used -= allocation.size;
}

std::shared_ptr<GraphMemory> Pools::give_to_graph(const Allocation& allocation) {
    auto memory = std::make_shared<GraphMemory>(*this, allocation.address);
    of_graphs[allocation.address] = memory;
    return memory;
}

std::shared_ptr<GraphMemory> Pools::graph_memory(const Allocation& allocation) const {
    const auto found = of_graphs.find(allocation.address);
    return found != of_graphs.end() ? found->second.lock() : nullptr;
}

void Pools::clear() {
    all.clear();
    owners.clear();
    standard = current = nullptr;
}

}  // namespace cu2cl::runtime
