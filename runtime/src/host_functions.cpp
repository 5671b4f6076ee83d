#include "host_functions.hpp"

#include <cu2cl/internal/messages.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace cu2cl::runtime {
namespace {

thread_local bool is_worker = false;
std::atomic<unsigned> returned{0};

struct Job {
    /// Null if there is nothing to wait for.
    SharedEvent after;
    std::function<void(cu2clError_t)> function;
    /// What the queue waits for: a user event, or on a simulated device the promise.
    SharedEvent gate;
    std::promise<void> done;
};

/// The worker has no caller to return an error to.
bool succeeded(cl_int status, const std::string& otherwise) {
    if (status == CL_SUCCESS) return true;
    print_message_once("error: " + otherwise + ": the driver reports " + opencl_error_name(status));
    fail_at_exit();
    return false;
}

/// Runs jobs in the order of their calls. A job can depend only on earlier ones, so that order cannot deadlock.
/// It never takes the runtime's lock, whose holder may be waiting for it.
class Worker {
public:
    void add(Job job) {
        const std::scoped_lock lock(mutex_);
        if (!std::exchange(started_, true)) std::thread([this] { serve(); }).detach();
        jobs_.push_back(std::move(job));
        changed_.notify_all();
    }

    bool finishes(std::chrono::milliseconds patience) {
        std::unique_lock lock(mutex_);
        return changed_.wait_for(lock, patience, [&] { return jobs_.empty(); });
    }

private:
    [[noreturn]] void serve() {
        is_worker = true;
        std::unique_lock lock(mutex_);
        for (;;) {
            changed_.wait(lock, [&] { return !jobs_.empty(); });
            Job job = std::move(jobs_.front());
            lock.unlock();
            run(std::move(job));
            lock.lock();
            jobs_.pop_front();
            changed_.notify_all();
        }
    }

    static void run(Job job) {
        const bool ready =
            !job.after || succeeded(wait_for(job.after->get()), "the work before a host function failed");
        job.function(ready ? cu2clSuccess : cu2clErrorLaunchFailure);
        returned.fetch_add(1, std::memory_order_release);
        if (job.gate) {
            const auto open = [&] { return clSetUserEventStatus(job.gate->get(), CL_COMPLETE); };
            if (open() != CL_SUCCESS) succeeded(open(), "a stream cannot go on after a host function");
        }
        job.done.set_value();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Job> jobs_;
    bool started_ = false;
};

Worker& worker() {
    static auto& instance = *new Worker;  // Its thread lives until the process ends.
    return instance;
}

}  // namespace

void enqueue_host_function(Queue& queue, std::function<void(cu2clError_t)> function) {
    Job job{nullptr, std::move(function), nullptr, {}};
    if (queue.device().simulated) {
        if (!queue.held()) queue.end().wait_locked();
        queue.submit();
        queue.hold_until(job.done.get_future());
        worker().add(std::move(job));
        return;
    }
    job.after = queue.submit_marker().event;
    cl_int status = CL_SUCCESS;
    job.gate = std::make_shared<Handle<cl_event>>(clCreateUserEvent(queue.device().context(), &status));
    check(status, "clCreateUserEvent");
    cl_event gate = job.gate->get();
    check(clEnqueueBarrierWithWaitList(queue.native(), 1, &gate, nullptr), "clEnqueueBarrierWithWaitList");
    worker().add(std::move(job));
    queue.submit();
}

void acquire_host_function_writes() { static_cast<void>(returned.load(std::memory_order_acquire)); }

bool inside_host_function() { return is_worker; }

bool host_functions_finish(std::chrono::milliseconds patience) { return worker().finishes(patience); }

}  // namespace cu2cl::runtime
