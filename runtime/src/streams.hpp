// CUDA's streams and events on OpenCL queues. A stream has a queue on each device that it has used.
#pragma once

#include <cu2cl/runtime_types.h>

#include <chrono>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "device.hpp"

namespace cu2cl::runtime {

struct Capture;

class Stream {
public:
    Stream(unsigned stream_flags, int stream_priority) : flags(stream_flags), priority(stream_priority) {}
    ~Stream();
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;

    /// The queue for the stream's next operation, made to follow all that CUDA orders before it.
    Queue& enter(Device& device);
    /// The same, on the device that it used last.
    Queue& enter();
    /// What a synchronisation with the stream waits for.
    std::vector<Point> pending() const;
    /// Waits for that, as Point::wait() does.
    void synchronize() const;
    bool blocking() const { return (flags & cu2clStreamNonBlocking) == 0; }

    const unsigned flags;
    const int priority;
    /// Set while its work goes into a graph, where its next node follows those of `frontier`.
    std::shared_ptr<Capture> capture;
    std::vector<std::size_t> frontier;

private:
    bool is_legacy() const;
    /// Calls `visit` with the end of each queue that the next operation has to follow.
    template <class Visit>
    void for_each_predecessor(Visit visit) const;

    std::vector<Queue*> queues_;
    Queue* latest_ = nullptr;
};

struct Event {
    unsigned flags = 0;
    Point point{};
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

/// Also for null, cu2clStreamLegacy and cu2clStreamPerThread.
Stream& find_stream(cu2clStream_t handle);

}  // namespace cu2cl::runtime
