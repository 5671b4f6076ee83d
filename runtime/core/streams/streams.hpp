// The program's streams and events, and what a wait for them reports. Guarded by runtime_mutex().
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/device/devices.hpp"
#include "core/log/kernel_log.hpp"
#include "core/streams/events.hpp"
#include "core/streams/stream.hpp"
#include "core/support/handle_table.hpp"

namespace cu2cl::runtime {

/// Priorities are hints: they are remembered and change nothing.
inline constexpr int least_priority = 0;
inline constexpr int greatest_priority = -5;

class Streams {
public:
    Streams(Devices& open_devices, KernelLog& kernel_log, RunWork run_work);

    cu2clStream_t create(unsigned flags, int priority = least_priority) {
        return created.create(*this, flags, priority);
    }
    /// Also for null, cu2clStreamLegacy and cu2clStreamPerThread.
    Stream& find(cu2clStream_t handle);

    /// Waits for all work on all devices, as Point::wait() does, even if some of it has failed.
    void wait_for_all();
    /// Waits in that way for one stream, and reports.
    void synchronize(cu2clStream_t handle);
    /// What such a wait, or a query, is about. Only the legacy stream answers for others.
    Progress work_of(cu2clStream_t handle);
    /// Prints what finished kernels have logged, and throws if one, or deferred work, has failed.
    void report();
    /// Destroys all streams and events.
    void reset();

    Devices& devices;
    KernelLog& log;
    Backlogs backlogs;
    std::vector<std::shared_ptr<StreamCapture>> stream_captures;
    std::optional<Stream> legacy;
    HandleTable<Stream, cu2clStream_t> created;
    HandleTable<Event, cu2clEvent_t> events;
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

}  // namespace cu2cl::runtime
