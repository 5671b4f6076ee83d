#include "streams.hpp"

#include <cu2cl/runtime.h>

#include <algorithm>

#include "host_functions.hpp"
#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

/// Priorities are hints: they are remembered and change nothing.
constexpr int least_priority = 0;
constexpr int greatest_priority = -5;

/// Plain data, so that static destructors can still read it.
thread_local cu2clStream_t per_thread_stream = nullptr;

struct PerThreadStreamOwner {
    ~PerThreadStreamOwner() {
        const std::scoped_lock lock(runtime_mutex());
        runtime().streams.erase(std::exchange(per_thread_stream, nullptr));
    }
};

cu2clError_t answer_query(Runtime& state, bool done) {
    if (!done) return cu2clErrorNotReady;
    if (state.log.last_use().poll()) state.flush_log();
    return cu2clSuccess;
}

std::int64_t profiled_time(const Event& event, cl_profiling_info key) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event.marker->get(), key, sizeof time, &time, nullptr), "clGetEventProfilingInfo");
    return static_cast<std::int64_t>(time);
}

std::chrono::nanoseconds time_between(const Event& start, const Event& end) {
    using std::chrono::nanoseconds;
    if (start.marker && &start.point.queue->device() == &end.point.queue->device()) {
        return nanoseconds(profiled_time(end, CL_PROFILING_COMMAND_END) -
                           profiled_time(start, CL_PROFILING_COMMAND_END));
    }
    const auto on_host_clock = [](const Event& event) {
        if (!event.marker) return *event.host_time;
        return *event.host_time + nanoseconds(profiled_time(event, CL_PROFILING_COMMAND_END) -
                                              profiled_time(event, CL_PROFILING_COMMAND_QUEUED));
    };
    return on_host_clock(end) - on_host_clock(start);
}

Event record_event(Queue& queue, unsigned flags) {
    using Clock = std::chrono::steady_clock;
    const auto time = std::make_shared<Clock::time_point>(Clock::now());
    if (!queue.device().simulated) {
        const Queue::Marker marker = queue.submit_marker();
        return {flags, {&queue, marker.ticket}, marker.event, time};
    }
    const auto stamp = [time](cu2clError_t) { *time = Clock::now(); };
    if (queue.held()) {
        enqueue_host_function(queue, stamp);
    } else {
        queue.end().wait_locked();
        stamp(cu2clSuccess);
    }
    return {flags, queue.end(), nullptr, time};
}

void add_host_function(Runtime& state, cu2clStream_t stream, std::function<void(cu2clError_t)> function) {
    Queue& queue = find_stream(stream).enter();
    // CUDA prints what kernels have logged before it calls the function.
    state.flush_log();
    enqueue_host_function(queue, std::move(function));
    queue.throttle();
}

}  // namespace

Stream::~Stream() {
    if (capture) leave_capture(*this);
    for (Queue* queue : queues_) queue->taken = false;
}

bool Stream::is_legacy() const { return this == &*runtime().legacy_stream; }

template <class Visit>
void Stream::for_each_predecessor(Visit visit) const {
    if (latest_ != nullptr) visit(latest_->end());
    if (is_legacy()) {
        // By queue and not by stream, since the work of a destroyed stream still counts.
        for (const std::unique_ptr<Device>& device : runtime().devices) {
            for (const std::unique_ptr<Queue>& queue : device->queues()) {
                if (queue->blocking && queue.get() != latest_) visit(queue->end());
            }
        }
    } else if (Queue* legacy = runtime().legacy_stream->latest_; legacy != nullptr && blocking()) {
        visit(legacy->end());
    }
}

Queue& Stream::enter(Device& device) {
    require_no_capture(*this);
    const auto known = std::find_if(queues_.begin(), queues_.end(), [&](Queue* q) { return &q->device() == &device; });
    Queue& queue = known != queues_.end() ? **known : *queues_.emplace_back(&device.take_queue(blocking()));
    for_each_predecessor([&](Point point) { queue.follow(point); });
    latest_ = &queue;
    return queue;
}

Queue& Stream::enter() { return enter(latest_ != nullptr ? latest_->device() : runtime().device()); }

std::vector<Point> Stream::pending() const {
    require_no_capture(*this);
    std::vector<Point> points;
    if (is_legacy()) {
        for_each_predecessor([&](Point point) { points.push_back(point); });
    } else if (latest_ != nullptr) {
        points.push_back(latest_->end());
    }
    return points;
}

void Stream::synchronize() const {
    require_no_capture(*this);
    std::vector<Point> points;
    for_each_predecessor([&](Point point) { points.push_back(point); });
    for (const Point& point : points) point.wait();
}

Stream& find_stream(cu2clStream_t handle) {
    Runtime& state = runtime();
    if (handle == nullptr || handle == cu2clStreamLegacy) return *state.legacy_stream;
    if (handle != cu2clStreamPerThread) return state.streams.at(handle);
    if (!state.streams.contains(per_thread_stream)) {
        per_thread_stream = state.streams.create(unsigned{cu2clStreamDefault}, least_priority);
        thread_local const PerThreadStreamOwner owner;
    }
    return state.streams.at(per_thread_stream);
}

}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clStreamCreate(cu2clStream_t* stream) { return cu2clStreamCreateWithFlags(stream, cu2clStreamDefault); }

cu2clError_t cu2clStreamCreateWithFlags(cu2clStream_t* stream, unsigned int flags) {
    return cu2clStreamCreateWithPriority(stream, flags, least_priority);
}

cu2clError_t cu2clStreamCreateWithPriority(cu2clStream_t* stream, unsigned int flags, int priority) {
    return api_call([&](Runtime& state) {
        require(flags <= cu2clStreamNonBlocking, "the stream's flags are unknown");
        cu2clStream_t& created = output(stream);
        state.device();
        created = state.streams.create(flags, std::clamp(priority, greatest_priority, least_priority));
    });
}

cu2clError_t cu2clStreamDestroy(cu2clStream_t stream) {
    return release_call([&](Runtime& state) {
        state.streams.at(stream);
        state.streams.erase(stream);
    });
}

cu2clError_t cu2clStreamGetFlags(cu2clStream_t stream, unsigned int* flags) {
    return api_call([&](Runtime&) { output(flags) = find_stream(stream).flags; });
}

cu2clError_t cu2clStreamGetPriority(cu2clStream_t stream, int* priority) {
    return api_call([&](Runtime&) { output(priority) = find_stream(stream).priority; });
}

cu2clError_t cu2clDeviceGetStreamPriorityRange(int* least, int* greatest) {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
    return cu2clSuccess;
}

cu2clError_t cu2clStreamQuery(cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        const std::vector<Point> points = find_stream(stream).pending();
        return answer_query(state, std::all_of(points.begin(), points.end(), [](Point p) { return p.poll(); }));
    });
}

cu2clError_t cu2clStreamSynchronize(cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        find_stream(stream).synchronize();
        state.flush_log();
    });
}

cu2clError_t cu2clStreamWaitEvent(cu2clStream_t stream, cu2clEvent_t event, unsigned int flags) {
    return api_call([&](Runtime& state) {
        require(flags <= cu2clEventWaitExternal, "the flags of the wait are unknown");
        Stream& waiting = find_stream(stream);
        const Event& awaited = state.events.at(event);
        if (waiting.capture && flags == cu2clEventWaitExternal) return capture_node(waiting, event_wait_node(event));
        if (!awaited.capture.expired() || (waiting.capture && awaited.host_time)) return capture_wait(waiting, awaited);
        const Point point = awaited.point;
        if (point.known_reached()) return;
        // On the event's device the wait costs the host nothing.
        Queue& queue = waiting.enter(point.queue->device());
        queue.follow(point);
        queue.throttle();
    });
}

cu2clError_t cu2clStreamAddCallback(cu2clStream_t stream, cu2clStreamCallback_t callback, void* user_data,
                                    unsigned int flags) {
    return api_call([&](Runtime& state) {
        require(callback != nullptr && flags == 0, "the callback is null, or its flags are not 0");
        add_host_function(state, stream, [=](cu2clError_t status) { callback(stream, status, user_data); });
    });
}

cu2clError_t cu2clLaunchHostFunc(cu2clStream_t stream, cu2clHostFn_t function, void* user_data) {
    return api_call([&](Runtime& state) {
        require(function != nullptr, "the function is null");
        if (Stream& target = find_stream(stream); target.capture) {
            return capture_node(target, host_node(function, user_data));
        }
        // Unlike a callback, CUDA skips it after a failure.
        add_host_function(state, stream, [=](cu2clError_t status) {
            if (status == cu2clSuccess) function(user_data);
        });
    });
}

cu2clError_t cu2clEventCreate(cu2clEvent_t* event) { return cu2clEventCreateWithFlags(event, cu2clEventDefault); }

cu2clError_t cu2clEventCreateWithFlags(cu2clEvent_t* event, unsigned int flags) {
    return api_call([&](Runtime& state) {
        require(flags <= (cu2clEventBlockingSync | cu2clEventDisableTiming), "the event's flags are unknown");
        cu2clEvent_t& created = output(event);
        state.device();
        created = state.events.create(Event{flags});
    });
}

cu2clError_t cu2clEventDestroy(cu2clEvent_t event) {
    return release_call([&](Runtime& state) {
        state.events.at(event);
        state.events.erase(event);
    });
}

cu2clError_t cu2clEventRecord(cu2clEvent_t event, cu2clStream_t stream) {
    return cu2clEventRecordWithFlags(event, stream, cu2clEventRecordDefault);
}

cu2clError_t cu2clEventRecordWithFlags(cu2clEvent_t event, cu2clStream_t stream, unsigned int flags) {
    return api_call([&](Runtime& state) {
        require(flags <= cu2clEventRecordExternal, "the flags of the record are unknown");
        Event& recorded = state.events.at(event);
        Stream& target = find_stream(stream);
        if (target.capture && flags == cu2clEventRecordExternal) return capture_node(target, event_record_node(event));
        if (target.capture) {
            recorded = {.flags = recorded.flags, .capture = target.capture, .frontier = target.frontier};
            return;
        }
        Queue& queue = target.enter();
        recorded = record_event(queue, recorded.flags);
        queue.throttle();
    });
}

cu2clError_t cu2clEventQuery(cu2clEvent_t event) {
    return api_call([&](Runtime& state) {
        require_no_capture(state.events.at(event));
        return answer_query(state, state.events.at(event).point.poll());
    });
}

cu2clError_t cu2clEventSynchronize(cu2clEvent_t event) {
    return api_call([&](Runtime& state) {
        require_no_capture(state.events.at(event));
        const Point point = state.events.at(event).point;
        point.wait();
        state.flush_log();
    });
}

cu2clError_t cu2clEventElapsedTime(float* milliseconds, cu2clEvent_t start, cu2clEvent_t end) {
    return api_call([&](Runtime& state) {
        float& elapsed = output(milliseconds);
        const Event& first = state.events.at(start);
        const Event& second = state.events.at(end);
        if (!first.host_time || !second.host_time || ((first.flags | second.flags) & cu2clEventDisableTiming) != 0) {
            throw Error(cu2clErrorInvalidResourceHandle, "an event was never recorded, or was made without timing");
        }
        if (!first.point.poll() || !second.point.poll()) return cu2clErrorNotReady;
        elapsed = std::chrono::duration<float, std::milli>(time_between(first, second)).count();
        return cu2clSuccess;
    });
}
