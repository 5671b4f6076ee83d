// The work of a stream from a host function on. It is kept from the driver until that function has returned, since the
// runtime orders and waits for more than CUDA does: whatever uses one allocation, say. So the driver has only work that
// ends without the host's help, and no such wait can hang. All of it is guarded by runtime_mutex().
#pragma once

#include <cu2cl/runtime_types.h>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "device.hpp"

namespace cu2cl::runtime {

class Backlog;

/// Calls of the API, made later and outside the lock, in the stream that they are given.
using StreamWork = std::function<cu2clError_t(cu2clStream_t)>;

/// The end of some work, in queues and in backlogs.
struct Progress {
    struct Mark {
        std::shared_ptr<const Backlog> backlog;
        Ticket step;
    };

    /// Whether any of it is still in a backlog.
    bool held() const;
    bool poll() const;
    /// Waits as Point::wait() does, for all of it even if some has failed. The lock must be held only once.
    void wait() const;

    std::vector<Point> points{};
    std::vector<Mark> marks{};
};

/// While it has steps, a thread of the runtime's runs them in a stream of its own.
class Backlog : public std::enable_shared_from_this<Backlog> {
public:
    explicit Backlog(bool of_blocking_stream) : blocking(of_blocking_stream) {}

    void add(StreamWork work, Progress after);
    bool empty() const { return steps_.empty(); }
    bool has_done(Ticket step) const { return step <= done_; }
    /// Adds the end of its steps, if it has any.
    void mark_end(Progress& progress);
    /// Waits while too much is pending.
    void throttle();

    /// Whether the legacy default stream waits for it.
    const bool blocking;

private:
    struct Step {
        StreamWork work;
        Progress after;
        /// Otherwise the next one is enqueued without a wait.
        bool awaited = false;
    };

    static void serve();
    void run();

    std::deque<Step> steps_;
    Ticket added_ = 0;
    Ticket done_ = 0;
};

/// Those that have steps, also of destroyed streams.
const std::vector<std::shared_ptr<Backlog>>& active_backlogs();
/// Whether all are done within `patience`.
bool backlogs_finish(std::chrono::milliseconds patience);

/// Whether the caller is the work of a step.
bool inside_backlog();
/// For such a caller: the error of an earlier step of its backlog, or of what one has waited for.
cu2clError_t earlier_failure();
/// Throws, once, what has failed in a step.
void report_backlog_failure();

}  // namespace cu2cl::runtime
