#include <cu2cl/runtime.h>

#include <algorithm>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

cu2clMemPool_t standard_pool(Pools& pools) {
    if (pools.standard == nullptr) pools.standard = pools.all.create();
    return pools.standard;
}

cu2clMemPool_t current_pool(Pools& pools) { return pools.current != nullptr ? pools.current : standard_pool(pools); }

Node memory_node(const std::shared_ptr<GraphMemory>& memory, bool allocates) {
    const auto run = [=](cu2clStream_t) { return api_call([&](Runtime&) { memory->live = allocates; }); };
    return {allocates ? cu2clGraphNodeTypeMemAlloc : cu2clGraphNodeTypeMemFree, run, nullptr, memory};
}

void* allocate(Runtime& state, std::size_t size, cu2clMemPool_t handle, Stream& stream) {
    Pool& pool = state.pools.all.at(handle);
    const Device& device = state.device();
    if (size == 0) return nullptr;
    if (pool.limit != 0 && size > pool.limit - pool.used) throw Error(cu2clErrorMemoryAllocation, "the pool is full");
    const Address address = state.heap.allocate_device(device, size).address;
    if (stream.capture) {
        const auto memory = std::make_shared<GraphMemory>(address);
        state.pools.of_graphs[address] = memory;
        capture_node(stream, memory_node(memory, true));
    } else {
        state.pools.owners[address] = handle;
        pool.used += size;
        for (const cu2clMemPoolAttr mark : {cu2clMemPoolAttrReservedMemHigh, cu2clMemPoolAttrUsedMemHigh}) {
            pool.attributes[mark] = std::max(pool.attributes[mark], pool.used);
        }
    }
    stream.pass();
    return pointer_to(address);
}

/// Deferred work finds its memory by the address, so that must last.
void free_later(const Allocation& allocation, Stream& stream) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20U;
    static std::size_t deferred_bytes = 0;
    deferred_bytes += allocation.size;
    stream.defer([address = allocation.address, size = allocation.size](cu2clStream_t) {
        return locked_call([&](Runtime& state) {
            deferred_bytes -= size;
            Allocation* freed = state.heap.space.containing(address);
            require(freed != nullptr, "memory was freed twice");
            state.heap.free(*freed);
        });
    });
    // CUDA would use it again for the stream's next allocation.
    if (deferred_bytes > most_bytes) stream.end().wait();
}

bool is_switch(cu2clMemPoolAttr attribute) { return attribute < cu2clMemPoolAttrReleaseThreshold; }

bool is_current_use(cu2clMemPoolAttr attribute) {
    return attribute == cu2clMemPoolAttrReservedMemCurrent || attribute == cu2clMemPoolAttrUsedMemCurrent;
}

void check_attribute(cu2clMemPoolAttr attribute, const void* value) {
    require(attribute >= cu2clMemPoolReuseFollowEventDependencies && attribute <= cu2clMemPoolAttrUsedMemHigh &&
                value != nullptr,
            "the attribute is unknown, or its value is null");
}

}  // namespace

GraphMemory::~GraphMemory() {
    const std::scoped_lock lock(runtime_mutex());
    Runtime& state = runtime();
    state.pools.of_graphs.erase(address);
    // A live one is the program's to free.
    Allocation* allocation = state.heap.space.containing(address);
    if (!live && allocation != nullptr) state.heap.free(*allocation);
}

void Pools::clear() {
    all.clear();
    owners.clear();
    standard = current = nullptr;
}

void free_allocation(Allocation& allocation, Stream* stream) {
    Pools& pools = runtime().pools;
    const auto of_graph = pools.of_graphs.find(allocation.address);
    const std::shared_ptr<GraphMemory> memory = of_graph != pools.of_graphs.end() ? of_graph->second.lock() : nullptr;
    if (stream != nullptr && stream->capture) {
        require(memory != nullptr, "a graph can free only what a graph has allocated");
        return capture_node(*stream, memory_node(memory, false));
    }
    if (memory) {
        require(std::exchange(memory->live, false), "the graph's memory is not allocated at present");
        if (stream != nullptr) stream->keep(memory);
        return;
    }
    if (const auto owner = pools.owners.extract(allocation.address); owner && pools.all.contains(owner.mapped())) {
        pools.all.at(owner.mapped()).used -= allocation.size;
    }
    if (stream != nullptr && stream->held()) return free_later(allocation, *stream);
    runtime().heap.free(allocation);
    if (stream != nullptr) stream->pass();
}

}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clMallocAsync(void** pointer, size_t size, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        output(pointer) = nullptr;
        *pointer = allocate(state, size, current_pool(state.pools), find_stream(stream));
    });
}

cu2clError_t cu2clMallocFromPoolAsync(void** pointer, size_t size, cu2clMemPool_t pool, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        output(pointer) = nullptr;
        *pointer = allocate(state, size, pool, find_stream(stream));
    });
}

cu2clError_t cu2clMemPoolCreate(cu2clMemPool_t* pool, const cu2clMemPoolProps* properties) {
    return api_call([&](Runtime& state) {
        require(pool != nullptr && properties != nullptr && properties->allocType == cu2clMemAllocationTypePinned &&
                    properties->location.type == cu2clMemLocationTypeDevice,
                "a pool must be of pinned memory on the device");
        require_device_number(properties->location.id);
        *pool = state.pools.all.create(Pool{properties->maxSize});
    });
}

cu2clError_t cu2clMemPoolDestroy(cu2clMemPool_t pool) {
    return release_call([&](Runtime& state) {
        state.pools.all.at(pool);
        require(pool != state.pools.standard, "the default pool cannot be destroyed");
        if (pool == state.pools.current) state.pools.current = nullptr;
        state.pools.all.erase(pool);
    });
}

cu2clError_t cu2clDeviceGetDefaultMemPool(cu2clMemPool_t* pool, int device) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        output(pool) = standard_pool(state.pools);
    });
}

cu2clError_t cu2clDeviceGetMemPool(cu2clMemPool_t* pool, int device) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        output(pool) = current_pool(state.pools);
    });
}

cu2clError_t cu2clDeviceSetMemPool(int device, cu2clMemPool_t pool) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        state.pools.all.at(pool);
        state.pools.current = pool;
    });
}

cu2clError_t cu2clMemPoolGetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value) {
    return api_call([&](Runtime& state) {
        check_attribute(attribute, value);
        const Pool& found = state.pools.all.at(pool);
        if (is_switch(attribute)) {
            *static_cast<int*>(value) = static_cast<int>(found.attributes[attribute]);
        } else {
            *static_cast<std::uint64_t*>(value) = is_current_use(attribute) ? found.used : found.attributes[attribute];
        }
    });
}

cu2clError_t cu2clMemPoolSetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value) {
    return api_call([&](Runtime& state) {
        check_attribute(attribute, value);
        Pool& found = state.pools.all.at(pool);
        const std::uint64_t given =
            is_switch(attribute) ? *static_cast<int*>(value) != 0 : *static_cast<std::uint64_t*>(value);
        const bool is_mark = attribute > cu2clMemPoolAttrReleaseThreshold;
        require(!is_current_use(attribute) && !(is_mark && given != 0), "the attribute cannot be given this value");
        found.attributes[attribute] = is_mark ? found.used : given;
    });
}

cu2clError_t cu2clMemPoolTrimTo(cu2clMemPool_t pool, size_t /*bytes_to_keep*/) {
    return api_call([&](Runtime& state) { state.pools.all.at(pool); });
}
