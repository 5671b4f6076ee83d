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
thread_local bool null_is_per_thread = false;

struct PerThreadStreamOwner {
    ~PerThreadStreamOwner() {
        const std::scoped_lock lock(runtime_mutex());
        runtime().streams.erase(std::exchange(per_thread_stream, nullptr));
    }
};

cu2clError_t do_nothing(cu2clStream_t /*stream*/) { return cu2clSuccess; }

/// What a wait for the stream, or a query, is about. Only the legacy stream answers for others.
Progress work_of(const Stream& stream) {
    require_no_capture(stream);
    return stream.is_legacy() ? stream.predecessors() : stream.end();
}

cu2clError_t answer_query(Runtime& state, bool done) {
    if (!done) return cu2clErrorNotReady;
    state.flush_log();
    return cu2clSuccess;
}

std::int64_t profiled_time(const Event& event, cl_profiling_info key) {
    cl_ulong time = 0;
    check(clGetEventProfilingInfo(event.marker->get(), key, sizeof time, &time, nullptr), "clGetEventProfilingInfo");
    return static_cast<std::int64_t>(time);
}

std::chrono::nanoseconds time_between(const Event& start, const Event& end) {
    using std::chrono::nanoseconds;
    if (start.marker && &start.progress.points[0].queue->device() == &end.progress.points[0].queue->device()) {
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
    runtime().log.close_parts();
    if (queue.device().simulated) {
        queue.end().wait_locked();
        return {flags, {{queue.end()}}, nullptr, nullptr, std::make_shared<Clock::time_point>(Clock::now())};
    }
    const auto time = std::make_shared<Clock::time_point>(Clock::now());
    const Queue::Marker marker = queue.submit_marker();
    return {flags, {{{&queue, marker.ticket}}}, nullptr, marker.event, time};
}

Event record_event_later(cu2clStream_t stream, unsigned flags) {
    const auto outcome = std::make_shared<Event>(Event{flags});
    find_stream(stream).defer([=](cu2clStream_t in) {
        return api_call([&](Runtime&) { *outcome = record_event(find_stream(in).enter(), flags); });
    });
    return {flags, find_stream(stream).end(), outcome, nullptr,
            std::make_shared<std::chrono::steady_clock::time_point>()};
}

/// The event with its time, if it has one by now.
const Event& settled(Event& event) {
    if (event.outcome && !event.progress.held()) event = Event(*event.outcome);
    return event;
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

bool Stream::follows(const Backlog& backlog) const {
    if (&backlog == backlog_.get()) return true;
    return is_legacy() ? backlog.blocking : blocking() && &backlog == runtime().legacy_stream->backlog_.get();
}

bool Stream::held() const {
    return std::ranges::any_of(active_backlogs(), [&](const auto& backlog) { return follows(*backlog); });
}

Queue& Stream::enter(Device& device) {
    require_no_capture(*this);
    if (held()) Progress{.marks = predecessors().marks}.wait();
    const auto known = std::find_if(queues_.begin(), queues_.end(), [&](Queue* q) { return &q->device() == &device; });
    Queue& queue = known != queues_.end() ? **known : *queues_.emplace_back(&device.take_queue(blocking()));
    for_each_predecessor([&](Point point) { queue.follow(point); });
    latest_ = &queue;
    return queue;
}

Queue& Stream::enter() { return enter(latest_ != nullptr ? latest_->device() : runtime().device()); }

void Stream::defer(StreamWork work, Progress also_after) {
    require_no_capture(*this);
    // Its thread may not be the one that ends the program for lack of a device.
    runtime().device();
    if (!backlog_) backlog_ = std::make_shared<Backlog>(blocking());
    for_each_predecessor([&](Point point) { also_after.points.push_back(point); });
    for (const std::shared_ptr<Backlog>& other : active_backlogs()) {
        if (other != backlog_ && follows(*other)) other->mark_end(also_after);
    }
    backlog_->add(std::move(work), std::move(also_after));
    // What the program enqueues there by itself cannot be deferred, and must not overtake.
    if (std::ranges::any_of(queues_, &Queue::exposed)) return end().wait();
    backlog_->throttle();
}

void Stream::follow(const Progress& progress) {
    if (!progress.held() && std::ranges::all_of(progress.points, &Point::known_reached)) return;
    if (progress.held() || held()) return defer(do_nothing, progress);
    for (const Point& point : progress.points) {
        // On the point's device the wait costs the host nothing.
        if (!point.known_reached()) enter(point.queue->device()).follow(point);
    }
    latest_->throttle();
}

void Stream::pass() {
    if (capture) return;
    if (held()) return defer(do_nothing);
    enter().throttle();
}

void Stream::keep(std::shared_ptr<const void> object) {
    if (held()) defer([object = std::move(object)](cu2clStream_t) { return cu2clSuccess; });
}

Progress Stream::end() const {
    Progress progress;
    if (latest_ != nullptr) progress.points.push_back(latest_->end());
    if (backlog_) backlog_->mark_end(progress);
    return progress;
}

Progress Stream::predecessors() const {
    Progress progress;
    for_each_predecessor([&](Point point) { progress.points.push_back(point); });
    for (const std::shared_ptr<Backlog>& backlog : active_backlogs()) {
        if (follows(*backlog)) backlog->mark_end(progress);
    }
    return progress;
}

void Stream::synchronize() const {
    require_no_capture(*this);
    predecessors().wait();
}

PerThreadDefault::PerThreadDefault() : outer_(std::exchange(null_is_per_thread, true)) {}
PerThreadDefault::~PerThreadDefault() { null_is_per_thread = outer_; }

Stream& find_stream(cu2clStream_t handle) {
    Runtime& state = runtime();
    if (handle == nullptr) handle = null_is_per_thread ? cu2clStreamPerThread : cu2clStreamLegacy;
    if (handle == cu2clStreamLegacy) return *state.legacy_stream;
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
    return api_call([&](Runtime& state) { return answer_query(state, work_of(find_stream(stream)).poll()); });
}

cu2clError_t cu2clStreamSynchronize(cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        work_of(find_stream(stream)).wait();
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
        waiting.follow(Progress(awaited.progress));
    });
}

cu2clError_t cu2clStreamAddCallback(cu2clStream_t stream, cu2clStreamCallback_t callback, void* user_data,
                                    unsigned int flags) {
    return api_call([&](Runtime&) {
        require(callback != nullptr && flags == 0, "the callback is null, or its flags are not 0");
        enqueue_host_function(find_stream(stream), [=](cu2clError_t status) { callback(stream, status, user_data); });
    });
}

cu2clError_t cu2clLaunchHostFunc(cu2clStream_t stream, cu2clHostFn_t function, void* user_data) {
    return api_call([&](Runtime&) {
        require(function != nullptr, "the function is null");
        if (Stream& target = find_stream(stream); target.capture) {
            return capture_node(target, host_node(function, user_data));
        }
        // Unlike a callback, CUDA skips it after a failure.
        enqueue_host_function(find_stream(stream), [=](cu2clError_t status) {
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
        if (target.held()) {
            // Other threads may come in, so the event is looked up afterwards.
            state.events.at(event) = record_event_later(stream, recorded.flags);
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
        return answer_query(state, state.events.at(event).progress.poll());
    });
}

cu2clError_t cu2clEventSynchronize(cu2clEvent_t event) {
    return api_call([&](Runtime& state) {
        require_no_capture(state.events.at(event));
        Progress(state.events.at(event).progress).wait();
        state.flush_log();
    });
}

cu2clError_t cu2clEventElapsedTime(float* milliseconds, cu2clEvent_t start, cu2clEvent_t end) {
    return api_call([&](Runtime& state) {
        float& elapsed = output(milliseconds);
        const Event& first = settled(state.events.at(start));
        const Event& second = settled(state.events.at(end));
        if (!first.host_time || !second.host_time || ((first.flags | second.flags) & cu2clEventDisableTiming) != 0) {
            throw Error(cu2clErrorInvalidResourceHandle, "an event was never recorded, or was made without timing");
        }
        if (!first.progress.poll() || !second.progress.poll()) return cu2clErrorNotReady;
        elapsed = std::chrono::duration<float, std::milli>(time_between(first, second)).count();
        return cu2clSuccess;
    });
}
