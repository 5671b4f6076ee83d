#include "backlog.hpp"

#include <cu2cl/runtime.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <optional>
#include <thread>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

struct Backlogs {
    std::vector<std::shared_ptr<Backlog>> active;
    /// Those that no thread has taken yet.
    std::deque<std::shared_ptr<Backlog>> unserved;
    std::size_t idle_threads = 0;
    std::condition_variable_any wanted;
    std::condition_variable_any advanced;
    std::optional<PortError> failure;
};

Backlogs& backlogs() {
    static auto& all = *new Backlogs;  // Its threads live until the process ends.
    return all;
}

thread_local bool is_server = false;
thread_local cu2clError_t failure_in_backlog = cu2clSuccess;

void note_failure(cu2clError_t status) {
    if (status == cu2clSuccess) return;
    // It is for the program's threads to see.
    note_failure_seen();
    failure_in_backlog = status;
    const bool is_known = runtime().sticky_error != cu2clSuccess || runtime().closed;
    if (!is_known && !backlogs().failure) backlogs().failure.emplace(status, cu2clGetLastErrorMessage());
}

}  // namespace

bool Progress::held() const {
    return std::ranges::any_of(marks, [](const Mark& mark) { return !mark.backlog->has_done(mark.step); });
}

bool Progress::poll() const { return !held() && std::ranges::all_of(points, &Point::poll); }

void Progress::wait() const {
    backlogs().advanced.wait(runtime_mutex(), [&] { return !held(); });
    std::exception_ptr failure;
    for (const Point& point : points) {
        try {
            point.wait();
        } catch (const Error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

void Backlog::add(StreamWork work, Progress after) {
    Backlogs& all = backlogs();
    if (steps_.empty()) {
        if (all.idle_threads <= all.unserved.size()) {
            std::thread(serve).detach();
            ++all.idle_threads;
        }
        all.active.push_back(shared_from_this());
        all.unserved.push_back(shared_from_this());
        all.wanted.notify_one();
    }
    steps_.push_back({std::move(work), std::move(after)});
    ++added_;
}

void Backlog::mark_end(Progress& progress) {
    if (steps_.empty()) return;
    steps_.back().awaited = true;
    progress.marks.push_back({shared_from_this(), added_});
}

void Backlog::throttle() {
    if (steps_.size() <= most_pending_operations) return;
    constexpr std::size_t left = most_pending_operations / 2;
    steps_[steps_.size() - 1 - left].awaited = true;
    Progress{.marks = {{shared_from_this(), added_ - left}}}.wait();
}

void Backlog::serve() {
    is_server = true;
    Backlogs& all = backlogs();
    std::unique_lock lock(runtime_mutex());
    for (;;) {
        all.wanted.wait(lock, [&] { return !all.unserved.empty(); });
        const std::shared_ptr<Backlog> backlog = std::move(all.unserved.front());
        all.unserved.pop_front();
        --all.idle_threads;
        backlog->run();
        ++all.idle_threads;
    }
}

void Backlog::run() {
    Runtime& state = runtime();
    const auto waiting = [&](const Progress& progress) {
        try {
            if (!state.closed) progress.wait();
        } catch (...) {
            note_failure(report_current_exception());
        }
    };
    failure_in_backlog = cu2clSuccess;
    cu2clStream_t own = state.streams.create(unsigned{cu2clStreamNonBlocking}, 0);
    while (!steps_.empty()) {
        Step& step = steps_.front();
        waiting(step.after);
        cu2clError_t status = cu2clSuccess;
        {
            const Unlocked others_may_run;
            status = std::exchange(step.work, nullptr)(own);
        }
        note_failure(status);
        if (step.awaited || steps_.size() == 1) {
            // Another thread's reset may have taken the stream.
            if (state.streams.contains(own)) waiting(state.streams.at(own).end());
            done_ = added_ - steps_.size() + 1;
            backlogs().advanced.notify_all();
        }
        steps_.pop_front();
    }
    state.streams.erase(own);
    std::erase(backlogs().active, shared_from_this());
}

const std::vector<std::shared_ptr<Backlog>>& active_backlogs() { return backlogs().active; }

bool backlogs_finish(std::chrono::milliseconds patience) {
    return backlogs().advanced.wait_for(runtime_mutex(), patience, [] { return backlogs().active.empty(); });
}

bool inside_backlog() { return is_server; }

cu2clError_t earlier_failure() { return failure_in_backlog; }

void report_backlog_failure() {
    if (!is_server && backlogs().failure) throw PortError(*std::exchange(backlogs().failure, std::nullopt));
}

}  // namespace cu2cl::runtime
