#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "core/device/queue.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>
#include <array>

#include "core/device/device.hpp"
#include "core/support/threads.hpp"

namespace cu2cl::runtime {
namespace {

constexpr Ticket marker_interval = most_pending_operations / 4;
constexpr std::size_t kept_between_polls = 16;
constexpr std::size_t largest_fill_by_write = std::size_t{1} << 20U;

}  // namespace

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

Point Queue::submit() {
    single_threaded();
    ++submitted_;
    // Whatever waits for the operation makes up for a marker or a flush that has failed.
    if (!device_.traits.starts_at_once) device_.flush(*this);
    if (submitted_ % marker_interval == 0 && submitted_ - completed_ >= marker_interval && !device_.traits.simulated) {
        try {
            add_marker();
        } catch (const PortError&) {  // NOLINT(bugprone-empty-catch)
        }
    }
    return {this, submitted_};
}

void Queue::read(cl_mem buffer, std::size_t offset, std::size_t size, void* to) const {
    check(clEnqueueReadBuffer(native(), buffer, CL_TRUE, offset, size, to, 0, nullptr, nullptr), "clEnqueueReadBuffer");
}

void Queue::write(cl_mem buffer, std::size_t offset, std::size_t size, const void* from) const {
    check(clEnqueueWriteBuffer(native(), buffer, CL_TRUE, offset, size, from, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
}

void Queue::fill(cl_mem buffer, std::size_t offset, std::size_t size, std::span<const std::byte> pattern) {
    if (!device_.traits.lacks_calls_of_1_2) {
        return check(
            clEnqueueFillBuffer(native(), buffer, pattern.data(), pattern.size(), offset, size, 0, nullptr, nullptr),
            "clEnqueueFillBuffer");
    }
    const auto bytes = std::make_shared<std::vector<std::byte>>(std::min(size, largest_fill_by_write));
    for (auto at = bytes->begin(); at != bytes->end();) at = std::ranges::copy(pattern, at).out;
    kept_.emplace_back(submitted_ + 1, bytes);
    for (std::size_t done = 0; done < size; done += bytes->size()) {
        check(clEnqueueWriteBuffer(native(), buffer, CL_FALSE, offset + done, std::min(bytes->size(), size - done),
                                   bytes->data(), 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
    }
}

Point Queue::clear(cl_mem buffer, std::size_t size) {
    fill(buffer, 0, size, std::array<std::byte, 4>{});
    return submit();
}

Queue::Marker Queue::submit_marker() {
    ++submitted_;
    return add_marker();
}

Point Queue::end() {
    // A copy, since it clears the member.
    if (before_end) std::function{before_end}();
    if (exposed) ++submitted_;
    return {this, submitted_};
}

Queue::Marker Queue::add_marker() {
    cl_event event = nullptr;
    check(device_.traits.lacks_calls_of_1_2 ? clEnqueueMarker(native(), &event)
                                            : clEnqueueMarkerWithWaitList(native(), 0, nullptr, &event),
          "enqueueing a marker");
    Marker marker{submitted_, std::make_shared<Handle<cl_event>>(event)};
    // OpenCL lets another queue wait only for an event that has been flushed.
    check(device_.flush(*this), "clFlush");
    return markers_.emplace_back(std::move(marker));
}

Queue::Marker Queue::marker_for(Ticket ticket) {
    const auto found = std::partition_point(markers_.begin(), markers_.end(),
                                            [&](const Marker& marker) { return marker.ticket < ticket; });
    return found != markers_.end() ? *found : add_marker();
}

void Queue::follow(Point point) {
    if (point.queue == this || point.known_reached()) return;
    if (&point.queue->device_ != &device_ || device_.traits.simulated) {
        ++joins_;
        return point.wait_locked();
    }

    std::erase_if(followed_, [](const Point& earlier) { return earlier.known_reached(); });
    const auto same_queue = [&](const Point& earlier) { return earlier.queue == point.queue; };
    const auto earlier = std::find_if(followed_.begin(), followed_.end(), same_queue);
    if (earlier != followed_.end() && earlier->ticket >= point.ticket) return;

    seal_prompt_work();
    const Marker marker = point.queue->marker_for(point.ticket);
    cl_event event = marker.event->get();
    check(device_.traits.lacks_calls_of_1_2 ? clEnqueueWaitForEvents(native(), 1, &event)
                                            : clEnqueueBarrierWithWaitList(native(), 1, &event, nullptr),
          "enqueueing a wait");
    std::erase_if(followed_, same_queue);
    followed_.push_back({point.queue, marker.ticket});
    ++joins_;
    submit();
    note_open_ended();
}

void Queue::seal_prompt_work() {
    if (!is_prompt() || completed_ == submitted_ || !device_.traits.shares_buffers_between_queues) return;
    marker_for(submitted_);
}

void Queue::keep(std::shared_ptr<void> object) {
    if (completed_ < submitted_) kept_.emplace_back(submitted_, std::move(object));
}

void Queue::throttle() {
    // Such a driver's launches each keep their buffers here, and some of those are large.
    const bool keeps_many = !kept_.empty() && kept_.size() % kept_between_polls == 0;
    if (keeps_many && device_.traits.launch_forgets_buffers && !exposed) poll(kept_.front().first);
    if (submitted_ - completed_ > most_pending_operations) wait(completed_ + marker_interval, true);
}

bool Queue::poll(Ticket ticket) {
    // A simulator makes no progress unless it is waited for, and an exposed queue never looks idle.
    if (device_.traits.simulated || exposed) {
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
    if (device_.traits.simulated || (ticket == submitted_ && (!unlock || single_threaded()))) {
        ticket = submitted_;
        const Unlocked others_may_run(unlock && !device_.traits.simulated);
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
    if (const auto dropped = device_.kernel_watch ? device_.kernel_watch->take_failure() : std::nullopt) {
        device_.sticky_error = cu2clErrorLaunchFailure;
        throw PortError(cu2clErrorLaunchFailure, device_.label() + " did not run the kernel " + *dropped +
                                                     ", which it compiles at the launch; POCL_DEBUG=err shows why");
    }
    if (status == CL_SUCCESS) return;
    const std::string message = "a kernel or a copy failed on " + device_.label() + " with " +
                                opencl_error_name(status) + "; CU2CL_DEVICE=oclgrind shows invalid accesses";
    const bool by_address = opencl_error_code(status) == cu2clErrorIllegalAddress ||
                            (device_.traits.fault_invalidates_queue && status == CL_INVALID_COMMAND_QUEUE);
    if (!by_address) throw PortError(cu2clErrorLaunchFailure, message);
    // CUDA fails here too, and for good.
    device_.sticky_error = cu2clErrorIllegalAddress;
    print_message_once("error: " + message);
    throw Error(cu2clErrorIllegalAddress, message);
}

void Queue::close() {
    retire(submitted_, CL_SUCCESS);
    queue_ = {};
}

}  // namespace cu2cl::runtime
