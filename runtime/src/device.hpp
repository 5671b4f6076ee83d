// An open device and its queues. All of it is guarded by runtime_mutex().
#pragma once

#include <cu2cl/internal/drivers.hpp>
#include <cu2cl/internal/opencl.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

namespace cu2cl::runtime {

class Device;
class Queue;

inline constexpr std::string_view pocl_platform = "Portable Computing Language";

/// Counts a queue's operations from 1.
using Ticket = std::uint64_t;
using SharedEvent = std::shared_ptr<Handle<cl_event>>;

/// About as many as CUDA lets a stream hold before a launch blocks.
inline constexpr Ticket most_pending_operations = 1024;

/// Gives up runtime_mutex() for its life.
class Unlocked {
public:
    explicit Unlocked(bool wanted = true);
    ~Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;

private:
    bool wanted_;
};

/// The end of one operation. A default one has always been reached.
struct Point {
    Queue* queue = nullptr;
    Ticket ticket = 0;

    bool known_reached() const;
    /// Asks the driver, without blocking.
    bool poll() const;
    /// For the middle of an operation: no other thread changes anything meanwhile.
    void wait_locked() const;
    /// Lets other threads use the runtime meanwhile, so the caller must hold no reference to what they can free.
    void wait() const;
};

/// An in-order queue. Operations carry no OpenCL event, which would double the cost of a launch: they are counted, and
/// a marker is enqueued only when something has to wait for one.
class Queue {
public:
    struct Marker {
        Ticket ticket;
        SharedEvent event;
    };

    explicit Queue(Device& device);

    Device& device() const { return device_; }
    /// For enqueueing. Follow the commands with submit().
    cl_command_queue native() const { return queue_.get(); }
    /// Closes the operation that has just been enqueued. It cannot fail, since that operation will run.
    Point submit();
    /// Submits a marker of its own, whose time can be read.
    Marker submit_marker();
    /// The end of everything so far.
    Point end();
    /// Makes later operations wait for `point`. One on another device, or on a simulator, is waited for now.
    void follow(Point point);
    /// Keeps `object` alive until everything so far is done.
    void keep(std::shared_ptr<void> object);
    /// How often it was made to follow another queue.
    std::uint64_t joins() const { return joins_; }
    /// Waits while too much is pending, as Point::wait() does.
    void throttle();
    /// Releases its handles, at exit. The object stays, for a thread that is still waking from a wait on it.
    void close();

    /// Whether the legacy default stream waits for it.
    bool blocking = false;
    /// Whether a stream owns it.
    bool taken = false;
    /// Whether the program has its handle, and so may have enqueued commands that were not counted.
    bool exposed = false;

private:
    friend struct Point;

    Marker add_marker();
    /// The earliest marker at or after `ticket`.
    Marker marker_for(Ticket ticket);
    cl_int flush();
    bool poll(Ticket ticket);
    void wait(Ticket ticket, bool unlock);
    void retire(Ticket ticket, cl_int status);

    Device& device_;
    Handle<cl_command_queue> queue_;
    Ticket submitted_ = 0;
    Ticket completed_ = 0;
    std::deque<Marker> markers_;
    std::deque<std::pair<Ticket, std::shared_ptr<void>>> kept_;
    /// The latest point of each other queue that this one follows.
    std::vector<Point> followed_;
    std::uint64_t joins_ = 0;
};

inline bool Point::known_reached() const { return queue == nullptr || ticket <= queue->completed_; }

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
    explicit Device(FoundDevice found_device);

    cl_context context() const { return context_.get(); }
    /// As messages name it.
    std::string label() const { return found.kind + " (" + found.name + ")"; }
    /// Intel's emulator, or a board.
    bool is_fpga() const { return found.kind == "fpga-emu" || found.platform_name.find("FPGA") != std::string::npos; }
    /// Whether kernels can work directly on the host's memory.
    bool shares_host_memory();

    /// An idle queue for a stream, which gives it back by clearing Queue::taken.
    Queue& take_queue(bool blocking);
    /// For work outside the program's streams.
    Queue& side_queue() { return *queues_.front(); }
    const std::vector<std::unique_ptr<Queue>>& queues() const { return queues_; }
    cu2clNativeQueue describe(Queue& queue) const { return {found.platform, found.id, context(), queue.native()}; }

    /// Releases every handle, at exit.
    void close();

    const FoundDevice found;
    const bool nvidia;
    const long driver_major_version;
    /// Oclgrind and the DSP: they run commands one at a time, and are used by one thread at a time, without events:
    /// the host does all the waiting.
    const bool simulated;
    /// Whether its driver starts a command without a clFlush, which would add a microsecond or two to each launch.
    const bool starts_at_once;
    const DeviceLimits limits;

private:
    Handle<cl_context> context_;
    std::vector<std::unique_ptr<Queue>> queues_;
    std::optional<bool> shares_host_memory_;
};

}  // namespace cu2cl::runtime
