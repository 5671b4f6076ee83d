// An open device. All of it is guarded by runtime_mutex().
#pragma once

#include <cu2cl/internal/drivers.hpp>
#include <cu2cl/internal/traits.hpp>

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "core/device/kernel_watch.hpp"
#include "core/device/queue.hpp"

namespace cu2cl::runtime {

class Flusher;

struct DeviceLimits {
    std::size_t group_size = 0;
    std::array<std::size_t, 3> group_extent{};
    std::size_t local_bytes = 0;
    std::size_t global_bytes = 0;
    std::size_t buffer_bytes = 0;
    std::size_t argument_bytes = 0;
    unsigned address_bits = 0;
    bool fp64 = false;
    bool int64_atomics = false;
};

class Device {
public:
    Device(FoundDevice found_device, std::atomic<cu2clError_t>& shared_error);
    ~Device();

    cl_context context() const { return context_.get(); }
    /// As messages name it.
    std::string label() const { return found.kind + " (" + found.name + ")"; }
    bool is_fpga() const { return traits.device_class == "fpga"; }
    /// Whether kernels can work directly on the host's memory.
    bool shares_host_memory();
    /// Whether its kernels are machine code in this process.
    bool runs_in_this_process() { return traits.runs_host_code && shares_host_memory(); }
    /// Call before a launch; see faults/kernel_faults.hpp.
    void catch_kernel_faults();

    /// An idle queue for a stream, which gives it back by clearing Queue::taken.
    Queue& take_queue(bool blocking);
    /// For work outside the program's streams.
    Queue& side_queue() { return *queues_.front(); }
    /// For work of the runtime's that `wanted` needs: that queue, or the side queue if a kernel could hold it up.
    Queue& prompt_queue(Queue& wanted) {
        return wanted.is_prompt() || !traits.shares_buffers_between_queues ? wanted : side_queue();
    }
    const std::vector<std::unique_ptr<Queue>>& queues() const { return queues_; }
    cu2clNativeQueue describe(Queue& queue) const { return {found.platform, found.id, context(), queue.native()}; }

    /// Has the driver start the work of `queue`, and does not wait for that.
    cl_int flush(Queue& queue);

    /// Releases every handle, at exit.
    void close();

    const FoundDevice found;
    const DriverTraits traits;
    const DeviceLimits limits;
    /// See Devices::sticky_error.
    std::atomic<cu2clError_t>& sticky_error;
    /// The pointer table's kernel, once it is built.
    Handle<cl_kernel> locate_kernel;
    /// Kept by LoadedImage.
    Handle<cl_program> image;
    /// Only where the driver drops kernels.
    std::optional<KernelWatch> kernel_watch;
    /// Kept by properties_of().
    mutable std::optional<cu2clDeviceProp> properties;

private:
    Handle<cl_context> context_;
    std::vector<std::unique_ptr<Queue>> queues_;
    std::unique_ptr<Flusher> flusher_;
    std::optional<bool> shares_host_memory_;
};

}  // namespace cu2cl::runtime
