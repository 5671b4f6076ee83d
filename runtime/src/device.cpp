#include "device.hpp"

#include <cu2cl/internal/hybrid.hpp>
#include <cu2cl/internal/messages.hpp>

#include <CL/cl_ext.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "dispatch.hpp"
#include "division_traps.hpp"
#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

constexpr Ticket marker_interval = most_pending_operations / 4;
constexpr std::size_t most_abandoned_queues = 16;

/// Whether every caller so far was the same thread. Those of backlogs fill only their own queues, and not for long.
bool single_threaded() {
    if (inside_backlog()) return false;
    static const std::thread::id first = std::this_thread::get_id();
    static bool single = true;
    single = single && first == std::this_thread::get_id();
    return single;
}

/// What CUDA lets a kernel opt in to. The OpenCL driver reports 48 KiB, but see large_shared.hpp.
std::size_t nvidia_local_bytes(cl_device_id device) {
    const auto major = device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    const auto minor = device_info<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    if (major < 7) return device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
    constexpr std::size_t kept_by_driver = 16;
    std::size_t kib = 99;
    if (major == 7) kib = minor == 5 ? 64 : 96;
    if (major == 8 && (minor == 0 || minor == 7)) kib = 163;
    if (major >= 9 && major <= 11) kib = 227;
    return (kib << 10U) - kept_by_driver;
}

DeviceLimits query_limits(const FoundDevice& device, bool nvidia) {
    DeviceLimits limits;
    limits.group_size = device_info<std::size_t>(device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const auto extents = device_info<std::array<std::size_t, 16>>(device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    std::copy_n(extents.begin(), limits.group_extent.size(), limits.group_extent.begin());
    limits.local_bytes =
        nvidia ? nvidia_local_bytes(device.id) : device_info<cl_ulong>(device.id, CL_DEVICE_LOCAL_MEM_SIZE);
    limits.global_bytes = device_info<cl_ulong>(device.id, CL_DEVICE_GLOBAL_MEM_SIZE);
    // NVIDIA reports a quarter of the memory, and allocates all of it.
    limits.buffer_bytes = nvidia ? limits.global_bytes : device_info<cl_ulong>(device.id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    limits.argument_bytes = device_info<std::size_t>(device.id, CL_DEVICE_MAX_PARAMETER_SIZE);
    limits.address_bits = device_info<cl_uint>(device.id, CL_DEVICE_ADDRESS_BITS);
    limits.fp64 = has_doubles(device.id);
    // The emulator has them without saying so.
    limits.int64_atomics = has_extension(device.id, "cl_khr_int64_base_atomics") || device.kind == "fpga-emu";
    return limits;
}

void CL_CALLBACK print_driver_message(const char* text, const void* /*details*/, std::size_t /*size*/, void* /*data*/) {
    print_message_once(std::string("the driver reports: ") + text);
}

}  // namespace

Unlocked::Unlocked(bool wanted) : wanted_(wanted) {
    if (wanted_) runtime_mutex().unlock();
}

Unlocked::~Unlocked() {
    if (wanted_) runtime_mutex().lock();
}

bool Point::poll() const { return known_reached() || queue->poll(ticket); }

void Point::wait_locked() const {
    if (!known_reached()) queue->wait(ticket, false);
}

void Point::wait() const {
    if (!known_reached()) queue->wait(ticket, true);
}

Queue::Queue(Device& device) : device_(device) {
    cl_int status = CL_SUCCESS;
    queue_ = Handle(clCreateCommandQueue(device.context(), device.found.id, CL_QUEUE_PROFILING_ENABLE, &status));
    check(status, "clCreateCommandQueue");
}

cl_int Queue::flush() {
    // A CUDA launch starts by itself. A simulator gains nothing from that: it would run the command here and now.
    return device_.simulated ? CL_SUCCESS : clFlush(queue_.get());
}

Point Queue::submit() {
    single_threaded();
    ++submitted_;
    // Whatever waits for the operation makes up for a marker or a flush that has failed.
    if (!device_.starts_at_once) flush();
    if (submitted_ % marker_interval == 0 && submitted_ - completed_ >= marker_interval && !device_.simulated) {
        try {
            add_marker();
        } catch (const PortError&) {  // NOLINT(bugprone-empty-catch)
        }
    }
    return {this, submitted_};
}

Queue::Marker Queue::submit_marker() {
    ++submitted_;
    return add_marker();
}

Point Queue::end() {
    if (exposed) ++submitted_;
    return {this, submitted_};
}

Queue::Marker Queue::add_marker() {
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(native(), 0, nullptr, &event), "clEnqueueMarkerWithWaitList");
    Marker marker{submitted_, std::make_shared<Handle<cl_event>>(event)};
    // OpenCL lets another queue wait only for an event that has been flushed.
    check(flush(), "clFlush");
    return markers_.emplace_back(std::move(marker));
}

Queue::Marker Queue::marker_for(Ticket ticket) {
    const auto found = std::partition_point(markers_.begin(), markers_.end(),
                                            [&](const Marker& marker) { return marker.ticket < ticket; });
    return found != markers_.end() ? *found : add_marker();
}

void Queue::follow(Point point) {
    if (point.queue == this || point.known_reached()) return;
    if (&point.queue->device_ != &device_ || device_.simulated) {
        ++joins_;
        return point.wait_locked();
    }

    std::erase_if(followed_, [](const Point& earlier) { return earlier.known_reached(); });
    const auto same_queue = [&](const Point& earlier) { return earlier.queue == point.queue; };
    const auto earlier = std::find_if(followed_.begin(), followed_.end(), same_queue);
    if (earlier != followed_.end() && earlier->ticket >= point.ticket) return;

    const Marker marker = point.queue->marker_for(point.ticket);
    cl_event event = marker.event->get();
    check(clEnqueueBarrierWithWaitList(native(), 1, &event, nullptr), "clEnqueueBarrierWithWaitList");
    std::erase_if(followed_, same_queue);
    followed_.push_back({point.queue, marker.ticket});
    ++joins_;
    submit();
}

void Queue::keep(std::shared_ptr<void> object) {
    if (completed_ < submitted_) kept_.emplace_back(submitted_, std::move(object));
}

void Queue::throttle() {
    if (submitted_ - completed_ > most_pending_operations) wait(completed_ + marker_interval, true);
}

bool Queue::poll(Ticket ticket) {
    // A simulator makes no progress unless it is waited for, and an exposed queue never looks idle.
    if (device_.simulated || exposed) {
        wait(ticket, false);
        return true;
    }
    const Marker marker = marker_for(ticket);
    cl_int state = CL_QUEUED;
    check(clGetEventInfo(marker.event->get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr),
          "clGetEventInfo");
    if (state > CL_COMPLETE) return false;
    retire(marker.ticket, state);
    return true;
}

void Queue::wait(Ticket ticket, bool unlock) {
    cl_int status = CL_SUCCESS;
    // clFinish is the quickest wait, but it may never return while other threads keep the queue filled.
    if (device_.simulated || (ticket == submitted_ && (!unlock || single_threaded()))) {
        ticket = submitted_;
        const Unlocked others_may_run(unlock && !device_.simulated);
        status = finish(queue_.get());
    } else {
        const Marker marker = marker_for(ticket);
        ticket = marker.ticket;
        const Unlocked others_may_run(unlock);
        status = wait_for(marker.event->get());
    }
    // The wait itself has failed, and the work may be pending.
    if (status == CL_OUT_OF_HOST_MEMORY) throw_opencl_error(status, ("waiting for " + device_.label()).c_str());
    retire(ticket, status);
}

void Queue::retire(Ticket ticket, cl_int status) {
    completed_ = std::max(completed_, ticket);
    while (!markers_.empty() && markers_.front().ticket <= completed_) markers_.pop_front();
    while (!kept_.empty() && kept_.front().first <= completed_) kept_.pop_front();
    if (status == CL_SUCCESS) return;
    const std::string message = "a kernel or a copy failed on " + device_.label() + " with " +
                                opencl_error_name(status) + "; CU2CL_DEVICE=oclgrind shows invalid accesses";
    // After an illegal address, NVIDIA's clFinish calls the queue invalid.
    const bool by_address =
        opencl_error_code(status) == cu2clErrorIllegalAddress || (device_.nvidia && status == CL_INVALID_COMMAND_QUEUE);
    if (!by_address) throw PortError(cu2clErrorLaunchFailure, message);
    // CUDA fails here too, and for good.
    runtime().sticky_error = cu2clErrorIllegalAddress;
    print_message_once("error: " + message);
    throw Error(cu2clErrorIllegalAddress, message);
}

void Queue::close() {
    retire(submitted_, CL_SUCCESS);
    queue_ = {};
}

Device::Device(FoundDevice found_device)
    : found(std::move(found_device)),
      nvidia(has_extension(found.id, "cl_nv_compiler_options")),
      driver_major_version(std::strtol(device_text(found.id, CL_DRIVER_VERSION).c_str(), nullptr, 10)),
      simulated(found.kind == "oclgrind" || found.kind == "dsp"),
      starts_at_once(nvidia || found.kind == "fpga-emu" || found.platform_name == pocl_platform),
      limits(query_limits(found, nvidia)) {
    const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                          reinterpret_cast<cl_context_properties>(found.platform), 0};
    cl_int status = CL_SUCCESS;
    // Other drivers use the callback to repeat errors that their calls return.
    const auto notify = found.kind == "dsp" ? print_driver_message : nullptr;
    context_ =
        Handle(dispatch_of(found.platform).clCreateContext(properties.data(), 1, &found.id, notify, nullptr, &status));
    check(status, ("opening " + label()).c_str());
    queues_.push_back(std::make_unique<Queue>(*this));
    side_queue().taken = true;
    if (found.kind == "fpga-emu") survive_division_traps();
    if (logging(Topic::devices)) print_message("opened " + label());
}

bool Device::shares_host_memory() {
    if (!shares_host_memory_) {
        side_queue().end().wait_locked();
        shares_host_memory_ = works_in_host_memory(context(), side_queue().native());
    }
    return *shares_host_memory_;
}

Queue& Device::take_queue(bool blocking) {
    Queue* chosen = nullptr;
    std::size_t abandoned = 0;
    for (const std::unique_ptr<Queue>& queue : queues_) {
        if (queue->taken) continue;
        if (++abandoned == most_abandoned_queues) queue->end().wait_locked();
        if (queue->end().poll()) {
            chosen = queue.get();
            break;
        }
    }
    if (chosen == nullptr) chosen = queues_.emplace_back(std::make_unique<Queue>(*this)).get();
    chosen->taken = true;
    chosen->blocking = blocking;
    chosen->exposed = false;
    return *chosen;
}

void Device::close() {
    for (const std::unique_ptr<Queue>& queue : queues_) queue->close();
    context_ = {};
}

const std::string& device_kind(const Device& device) { return device.found.kind; }
const std::string& device_name(const Device& device) { return device.found.name; }

cu2clNativeQueue side_queue(Device& device) {
    const std::scoped_lock lock(runtime_mutex());
    return device.describe(device.side_queue());
}

}  // namespace cu2cl::runtime
