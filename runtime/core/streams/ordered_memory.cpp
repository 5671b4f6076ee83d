#include "core/streams/ordered_memory.hpp"

#include "core/streams/streams.hpp"
#include "core/support/calls.hpp"

namespace cu2cl::runtime {
namespace {

/// Deferred work finds its memory by the address, so that must last.
void free_later(Pools& pools, const Allocation& allocation, Stream& stream) {
    constexpr std::size_t most_bytes = std::size_t{256} << 20U;
    pools.deferred_bytes += allocation.size;
    stream.defer(work::Opaque{[&pools, address = allocation.address, size = allocation.size](cu2clStream_t) {
        return under_lock([&] {
            pools.deferred_bytes -= size;
            Allocation* freed = pools.heap.space.containing(address);
            require(freed != nullptr, "memory was freed twice");
            pools.heap.free(*freed);
        });
    }});
    // CUDA would use it again for the stream's next allocation.
    if (pools.deferred_bytes > most_bytes) stream.end().wait();
}

}  // namespace

void* allocate_in_stream(Pools& pools, cu2clMemPool_t handle, std::size_t size, Stream& stream) {
    const Pool& pool = pools.all.at(handle);
    const Device& device = stream.streams.devices.own();
    if (size == 0) return nullptr;
    if (pool.limit != 0 && size > pool.limit - pool.used) throw Error(cu2clErrorMemoryAllocation, "the pool is full");
    const Allocation& allocation = pools.heap.allocate_device(device, size);
    void* const pointer = pointer_to(allocation.address);
    if (stream.stream_capture) {
        stream.postpone(work::Allocate{pools.give_to_graph(allocation)});
    } else {
        pools.charge(handle, allocation);
        stream.pass();
    }
    return pointer;
}

void free_allocation(Pools& pools, Allocation& allocation, Stream* stream) {
    const std::shared_ptr<GraphMemory> memory = pools.graph_memory(allocation);
    if (stream != nullptr && stream->stream_capture) {
        require(memory != nullptr, "a graph can free only what a graph has allocated");
        return stream->postpone(work::Free{memory});
    }
    if (memory) {
        require(std::exchange(memory->live, false), "the graph's memory is not allocated at present");
        if (stream != nullptr) stream->keep(memory);
        return;
    }
    pools.refund(allocation);
    if (stream != nullptr && stream->held()) return free_later(pools, allocation, *stream);
    pools.heap.free(allocation);
    if (stream != nullptr) stream->pass();
}

}  // namespace cu2cl::runtime
