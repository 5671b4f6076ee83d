// Runs what kernels launch. Once a grid has ended, its children run one after another in the order of their launches,
// each with its own descendants, and then its tail launches. CUDA allows that order for any streams and events.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <optional>
#include <thread>

#include "core/launch/kernel_resources.hpp"
#include "core/transfer/transfers.hpp"

namespace cu2cl::runtime {

class ChildLaunches {
public:
    /// As cu2clLaunchKernel(), in the family's stream.
    using Launch = std::function<void(const void* kernel, const Geometry&, void** arguments)>;

    ChildLaunches(Registry& registry, Streams& streams, Transfers& transfers, KernelResources& resources)
        : registry_(registry), streams_(streams), transfers_(transfers), resources_(resources) {}

    /// Whether this thread is inside run_family().
    bool is_running() const { return runner_ == std::this_thread::get_id(); }
    /// Launches a kernel and all its descendants. It waits for those that have children, as Point::wait() does, so it
    /// belongs in a backlog.
    void run_family(const void* kernel, const Geometry& geometry, void** arguments, cu2clStream_t stream,
                    const Launch& launch);

private:
    struct Child;

    /// Waits for the kernel, and puts its children before the others.
    void collect(const void* parent, cu2clStream_t stream, std::deque<Child>& pending);
    const void* kernel_for(const Child& child);
    void run(Child& child, cu2clStream_t stream, const Launch& launch, std::deque<Child>& pending);

    Registry& registry_;
    Streams& streams_;
    Transfers& transfers_;
    KernelResources& resources_;
    /// Families take turns, since they share one buffer.
    std::optional<std::thread::id> runner_;
    std::condition_variable_any turn_;
};

}  // namespace cu2cl::runtime
