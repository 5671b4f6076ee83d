// CUDA's streams and events on OpenCL queues. A stream has a queue on each device that it has used.
#pragma once

#include <cu2cl/runtime_types.h>

#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "backlog.hpp"
#include "device.hpp"

namespace cu2cl::runtime {

struct Capture;

class Stream {
public:
    Stream(unsigned stream_flags, int stream_priority) : flags(stream_flags), priority(stream_priority) {}
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    /// The queue for the stream's next operation, made to follow all that CUDA orders before it. If the stream is held,
    /// this waits as Progress::wait() does.
    Queue& enter(Device& device);
    /// The same, on the device that it used last.
    Queue& enter();
    /// Whether its next operation follows a host function that has not returned. One that need not wait is deferred.
    bool held() const;
    /// Makes `work` its next operation, in its backlog. It may let other threads in.
    void defer(StreamWork work, Progress also_after = {});
    /// An operation that does nothing here, such as a prefetch, and still takes its place in the order of streams.
    void pass();
    /// Makes its later operations wait for `progress`.
    void follow(const Progress& progress);
    /// Keeps `object` alive for the operations that are deferred.
    void keep(std::shared_ptr<const void> object);
    /// The end of its own work so far.
    Progress end() const;
    /// The end of all that its next operation has to follow.
    Progress predecessors() const;
    /// Waits for that, as Progress::wait() does.
    void synchronize() const;
    bool is_legacy() const;
    bool blocking() const { return (flags & cu2clStreamNonBlocking) == 0; }

    const unsigned flags;
    const int priority;
    /// Set while its work goes into a graph, where its next node follows those of `frontier`.
    std::shared_ptr<Capture> capture;
    std::vector<std::size_t> frontier;

private:
    /// Calls `visit` with the end of each queue that the next operation has to follow.
    template <class Visit>
    void for_each_predecessor(Visit visit) const;
    bool follows(const Backlog& backlog) const;

    std::vector<Queue*> queues_;
    Queue* latest_ = nullptr;
    std::shared_ptr<Backlog> backlog_;
};

struct Event {
    unsigned flags = 0;
    Progress progress{};
    /// Set if it was last recorded in a held stream: what it becomes once `progress` is reached.
    std::shared_ptr<Event> outcome{};
    /// Null on a simulated device.
    SharedEvent marker{};
    /// Null until it is recorded. When the marker was enqueued, which relates the clocks of different devices; without
    /// a marker, when the point was reached.
    std::shared_ptr<std::chrono::steady_clock::time_point> host_time{};
    /// Set if it was last recorded in a capture, with the stream's frontier at that time.
    std::weak_ptr<Capture> capture{};
    std::vector<std::size_t> frontier{};
};

/// Objects behind the API's handles. No handle is used twice, so a stale one is always found out.
template <class Object, class ApiHandle>
class HandleTable {
public:
    template <class... Arguments>
    ApiHandle create(Arguments... arguments) {
        const auto handle = reinterpret_cast<ApiHandle>(next_ += step);
        objects_.try_emplace(handle, arguments...);
        return handle;
    }
    Object& at(ApiHandle handle) {
        const auto found = objects_.find(handle);
        if (found == objects_.end()) {
            throw Error(cu2clErrorInvalidResourceHandle, "the handle was never created, or is destroyed");
        }
        return found->second;
    }
    bool contains(ApiHandle handle) const { return objects_.contains(handle); }
    void erase(ApiHandle handle) { objects_.erase(handle); }
    void clear() { objects_.clear(); }
    std::size_t size() const { return objects_.size(); }

private:
    /// Also keeps handles apart from the constants for the default streams.
    static constexpr std::uintptr_t step = 16;
    std::uintptr_t next_ = 0;
    std::unordered_map<ApiHandle, Object> objects_;
};

/// While it lives, this thread's null stream is cu2clStreamPerThread.
class PerThreadDefault {
public:
    PerThreadDefault();
    ~PerThreadDefault();
    PerThreadDefault(const PerThreadDefault&) = delete;
    PerThreadDefault& operator=(const PerThreadDefault&) = delete;

private:
    bool outer_;
};

/// Also for null, cu2clStreamLegacy and cu2clStreamPerThread.
Stream& find_stream(cu2clStream_t handle);

}  // namespace cu2cl::runtime
