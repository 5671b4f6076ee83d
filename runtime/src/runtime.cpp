// The life of the runtime: opening devices, and closing them in order when the program ends.
#include "runtime.hpp"

#include <cu2cl/internal/messages.hpp>
#include <cu2cl/internal/system.hpp>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "host_functions.hpp"

namespace cu2cl::runtime {
namespace {

constexpr std::chrono::milliseconds patience_at_exit{5000};
constexpr const char* followed_stray =
    "a kernel has used an invalid address: a null pointer, or device memory that is freed or outside every "
    "allocation; CU2CL_DEVICE=oclgrind shows where";

/// Another thread may hold the lock for good when the program ends.
std::unique_lock<std::recursive_mutex> lock_at_exit() {
    std::unique_lock lock(runtime_mutex(), std::defer_lock);
    const auto deadline = std::chrono::steady_clock::now() + patience_at_exit;
    while (!lock.try_lock() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return lock;
}

/// Lets pending work end. False if it may never do so.
bool finish_work(Runtime& state) {
    if (inside_host_function() || !backlogs_finish(patience_at_exit)) return false;
    const auto reporting = [](const auto& step) {
        try {
            step();
        } catch (...) {
            report_current_exception();
        }
    };
    for (const std::unique_ptr<Device>& device : state.devices) {
        for (const std::unique_ptr<Queue>& queue : device->queues()) reporting([&] { queue->end().wait_locked(); });
    }
    reporting([&] { print_output(state.log.take()); });
    reporting(report_backlog_failure);
    return true;
}

void print_leaks(const Runtime& state) {
    std::size_t allocations = 0;
    std::size_t bytes = 0;
    for (const auto& [address, allocation] : state.heap.space.all()) {
        if (!allocation->variable.empty()) continue;
        ++allocations;
        bytes += allocation->size;
    }
    print_message("the program left " + std::to_string(allocations) + " allocations of " + std::to_string(bytes) +
                  " bytes, " + std::to_string(state.streams.size()) + " streams and " +
                  std::to_string(state.events.size()) + " events");
}

void print_handles(const std::string& when) {
    const cu2clHandleCounts counts = cu2clGetHandleCounts();
    using std::to_string;
    print_message(to_string(counts.total) + " live OpenCL handles " + when + ": " + to_string(counts.contexts) +
                  " contexts, " + to_string(counts.queues) + " queues, " + to_string(counts.buffers) + " buffers, " +
                  to_string(counts.programs) + " programs, " + to_string(counts.kernels) + " kernels, " +
                  to_string(counts.events) + " events");
}

/// Registered after a driver is loaded, so it runs before that driver's static destructors.
void close_devices() {
    const auto lock = lock_at_exit();
    Runtime& state = runtime();
    if (lock.owns_lock() && !state.closed && finish_work(state)) {
        if (logging(Topic::counters)) print_handles("at exit");
        if (logging(Topic::leaks)) print_leaks(state);
        for (const std::function<void()>& release : state.closers) release();
        // Later static destructors may still read managed or pinned memory.
        static auto& host_memory = *new std::vector<std::shared_ptr<void>>;
        for (const auto& [address, allocation] : state.heap.space.all()) host_memory.push_back(allocation->storage);
        state.pools.clear();
        state.reset();
        state.registry.release_builds();
        state.side_log = {};
        state.locate_kernels.clear();
        for (const std::unique_ptr<Device>& device : state.devices) device->close();
        if (logging(Topic::leaks)) print_handles("after closing the devices");
    }
    if (lock.owns_lock()) state.closed = true;
    abandon_drivers();
}

/// PoCL compiles on its worker threads, with static objects that it makes as it goes; those are destroyed before
/// close_devices() runs. The main thread's thread-local objects go earlier still, so one of them ends the work.
struct MainThreadExit {
    ~MainThreadExit() {
        auto lock = lock_at_exit();
        Runtime& state = runtime();
        if (!lock.owns_lock() || state.closed) return;
        const auto is_oclgrind = [](const auto& device) { return device->found.kind == "oclgrind"; };
        if (std::none_of(state.devices.begin(), state.devices.end(), is_oclgrind)) {
            finish_work(state);
            return;
        }
        // Oclgrind's own thread-local objects are already gone, so this thread may never call it again.
        lock.unlock();
        std::thread(close_devices).join();
    }
};
thread_local MainThreadExit main_thread_exit;
[[maybe_unused]] const MainThreadExit* const main_thread_exit_armed = &main_thread_exit;

}  // namespace

Runtime& runtime() {
    static auto& state = *new Runtime;
    return state;
}

std::recursive_mutex& runtime_mutex() {
    static auto& mutex = *new std::recursive_mutex;
    return mutex;
}

Device& open_device(std::string_view selector) {
    const std::scoped_lock lock(runtime_mutex());
    Runtime& state = runtime();
    state.require_open();
    const bool own = selector.empty();
    if (own && state.selected != nullptr) return *state.selected;

    FoundDevice found = find_device(own ? trim(system::environment("CU2CL_DEVICE")) : selector);
    Device* device = nullptr;
    for (const std::unique_ptr<Device>& open : state.devices) {
        if (open->found.id == found.id) device = open.get();
    }
    if (device == nullptr) {
        device = state.devices.emplace_back(std::make_unique<Device>(std::move(found))).get();
        std::atexit(close_devices);
    }
    if (own) state.selected = device;
    return *device;
}

void before_devices_close(std::function<void()> release) {
    const std::scoped_lock lock(runtime_mutex());
    runtime().closers.push_back(std::move(release));
    std::atexit(close_devices);
}

Device& Runtime::device() {
    if (selected != nullptr) return *selected;
    try {
        return open_device("");
    } catch (const PortError&) {
        // Whatever the program prints from here on, it did not compute it.
        fail_at_exit();
        throw;
    }
}

void Runtime::wait_for_devices() {
    Progress all;
    for (const std::unique_ptr<Device>& open : devices) {
        for (const std::unique_ptr<Queue>& queue : open->queues()) all.points.push_back(queue->end());
    }
    // A step would wait for itself.
    if (!inside_backlog()) {
        for (const std::shared_ptr<Backlog>& backlog : active_backlogs()) backlog->mark_end(all);
    }
    all.wait();
}

void Runtime::flush_log() {
    const KernelOutput printed = log.take();
    print_output(printed);
    if (printed.status != cu2clSuccess) sticky_error = printed.status;
    if (strays.followed()) {
        sticky_error = cu2clErrorIllegalAddress;
        // CUDA fails here too, so this is no PortError.
        print_message_once(std::string("error: ") + followed_stray);
    }
    require_usable();
    report_backlog_failure();
}

void Runtime::reset() {
    registry.reset();
    events.clear();
    streams.clear();
    legacy_stream.emplace(cu2clStreamDefault, 0);
    graphs.clear();
    textures.clear();
    heap.clear([&](const Allocation& allocation) { return pools.owners.contains(allocation.address); });
    registry.share_managed_variables();
    log = {};
    strays = {};
    hints = {};
    sticky_error = cu2clSuccess;
}

void Runtime::require_open() const {
    if (closed) throw Error(cu2clErrorCudartUnloading, "the program is ending, and its devices are closed");
}

void Runtime::require_usable() const {
    require_open();
    if (const cu2clError_t error = sticky_error; error != cu2clSuccess) {
        if (error == cu2clErrorIllegalAddress) throw Error(error, followed_stray);
        throw Error(error, error == cu2clErrorAssert ? "an assertion has failed in a kernel" : "a kernel has trapped");
    }
}

void require_outside_host_function() {
    if (inside_host_function()) throw Error(cu2clErrorNotPermitted, "a host function or callback may not call the API");
}

}  // namespace cu2cl::runtime
