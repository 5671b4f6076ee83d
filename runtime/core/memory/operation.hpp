// How an allocation's bytes follow the work from queue to queue and from device to device.
#pragma once

#include <vector>

#include "core/memory/allocation.hpp"

namespace cu2cl::runtime {

/// Commands for one queue, and the allocations that they use. It brings each allocation's newest bytes to the device.
///
/// OpenCL leaves conflicting commands of two queues undefined, so they are ordered, unless the driver is known to share
/// a buffer. Then a kernel can wait for another stream, as in CUDA, and only prompt writes are followed: the runtime's
/// own, and such as a cudaMemset, which programs forget to wait for because a GPU ends it in microseconds.
class Operation {
public:
    enum class Kind : std::uint8_t {
        kernel,
        transfer,
        /// It also follows the writes of its like, since a library's calls share scratch memory.
        native,
        /// The runtime's own, which follows every conflicting use.
        exclusive,
    };

    explicit Operation(Queue& queue, Kind kind = Kind::kernel);

    Queue& queue() const { return queue_; }
    /// Call before enqueueing. With `replaces_all`, the present bytes are not fetched.
    Replica& use(Allocation& allocation, Access access, bool replaces_all = false);
    /// Makes a buffer that is passed to a kernel outlive the operation, where the driver does not.
    void hold(cl_mem buffer);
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
    Kind kind_;
    std::vector<Used> used_;
    std::vector<Handle<cl_mem>> held_;
};

/// Where the host can use `allocation`'s bytes now, in place of a command in `queue`. Null unless a kernel is pending
/// that runs in this process, and so may hold all of the driver's threads while it waits for those bytes.
std::byte* bytes_beside_kernels(Queue& queue, Allocation& allocation, Access access);

/// Copies between the host and device memory, and waits.
void write_allocation(Queue& queue, Allocation& allocation, const Bytes& bytes);
void read_allocation(Queue& queue, Allocation& allocation, Bytes& bytes);

}  // namespace cu2cl::runtime
