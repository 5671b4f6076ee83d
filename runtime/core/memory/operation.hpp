// How an allocation's bytes follow the work from queue to queue and from device to device.
#pragma once

#include <vector>

#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {

/// Commands for one queue, and the allocations that they use. It brings each allocation's newest bytes to the device
/// and orders the commands after other queues' conflicting ones, which OpenCL leaves undefined.
class Operation {
public:
    explicit Operation(Queue& queue) : queue_(queue) {}

    Queue& queue() const { return queue_; }
    /// Call before enqueueing. With `replaces_all`, the present bytes are not fetched.
    Replica& use(Allocation& allocation, Access access, bool replaces_all = false);
    /// Call after enqueueing. If a mirror was used, it waits, and brings the results back to the host.
    Point commit();

private:
    struct Used {
        Allocation* allocation;
        Replica* replica;
        bool written;
    };

    Replica& use_alone(Allocation& allocation, Access access, bool replaces_all);
    void fetch(Allocation& allocation, Replica& replica);

    Queue& queue_;
    std::vector<Used> used_;
};

/// Copies between the host and device memory, and waits.
void write_allocation(Queue& queue, Allocation& allocation, const Bytes& bytes);
void read_allocation(Queue& queue, Allocation& allocation, Bytes& bytes);

}  // namespace cu2cl::runtime
