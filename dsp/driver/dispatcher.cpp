#include "driver/dispatcher.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <set>
#include <thread>

namespace cu2cl::dsp {
namespace {

cl_ulong now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

struct Command {
    Ref<_cl_event> event;
    std::vector<Ref<_cl_event>> waits;
    std::function<void(_cl_event&)> work;
    bool is_watched = false;  // the application will see how it ends
};

cl_int execute(Command& command) {
    if (std::ranges::any_of(command.waits, [](const auto& event) { return event->status != CL_COMPLETE; })) {
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    // A marker stands for everything before it.
    if (command.is_watched && command.event->type == CL_COMMAND_MARKER) {
        return command.event->queue->unreported_error.exchange(CL_SUCCESS);
    }
    return status_of([&] {
        try {
            if (command.work) command.work(*command.event);
        } catch (const std::exception& error) {
            command.event->context->report(error.what());
            throw;
        }
    });
}

class Dispatcher {
public:
    // Never destroyed: its threads run on while the process exits.
    static Dispatcher& instance() {
        static auto* const dispatcher = new Dispatcher;
        return *dispatcher;
    }

    void submit(Command command) {
        std::unique_lock lock(mutex_);
        command.event->queued_at = now();
        queues_[command.event->queue.get()].push_back(std::move(command));
        lock.unlock();
        command_ready_.notify_all();
    }

    void wait_until_ended(const _cl_event& event) {
        std::unique_lock lock(mutex_);
        event_ended_.wait(lock, [&] { return event.has_ended(); });
    }

    void end_user_event(_cl_event& event, cl_int status) {
        const std::lock_guard lock(mutex_);
        require(!event.has_ended(), CL_INVALID_OPERATION);
        set_status(event, status);
        command_ready_.notify_all();
    }

    void add_callback(_cl_event& event, const _cl_event::Callback& callback) {
        const std::lock_guard lock(mutex_);
        event.callbacks.push_back(callback);
        release_callbacks(event);
    }

private:
    Dispatcher() {
        for (const bool kernels : {true, false}) std::thread([this, kernels] { run_commands(kernels); }).detach();
        std::thread([this] { run_callbacks(); }).detach();
    }

    void release_callbacks(_cl_event& event) {
        std::erase_if(event.callbacks, [&](const _cl_event::Callback& callback) {
            if (event.status > callback.status) return false;
            const cl_int status = event.status < 0 ? event.status.load() : callback.status;
            due_callbacks_.emplace_back(
                [=, held = Ref(event)] { callback.function(held.get(), status, callback.data); });
            callback_due_.notify_one();
            return true;
        });
    }

    void set_status(_cl_event& event, cl_int status) {
        event.status = status;
        release_callbacks(event);
        if (event.has_ended()) event_ended_.notify_all();
    }

    bool take_ready(Command& command, bool kernels) {
        std::deque<Command>* oldest = nullptr;
        for (auto& [queue, commands] : queues_) {
            const Command& first = commands.front();
            const cl_command_type type = first.event->type;
            if (busy_.contains(queue) || kernels != (type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK))
                continue;
            if (!std::ranges::all_of(first.waits, [](const auto& event) { return event->has_ended(); })) continue;
            if (oldest == nullptr || first.event->queued_at < oldest->front().event->queued_at) oldest = &commands;
        }
        if (oldest == nullptr) return false;
        command = std::move(oldest->front());
        oldest->pop_front();
        busy_.insert(command.event->queue.get());
        if (oldest->empty()) queues_.erase(command.event->queue.get());
        return true;
    }

    [[noreturn]] void run_commands(bool kernels) {
        for (;;) {
            Command command;
            std::unique_lock lock(mutex_);
            command_ready_.wait(lock, [&] { return take_ready(command, kernels); });
            _cl_event& event = *command.event;
            set_status(event, CL_RUNNING);
            lock.unlock();

            event.started_at = now();
            const cl_int status = execute(command);
            event.ended_at = now();
            // Whoever waits for the event may count on the command's buffers having been let go.
            command.work = nullptr;
            if (status != CL_SUCCESS && !command.is_watched) event.queue->unreported_error = status;

            lock.lock();
            busy_.erase(event.queue.get());
            set_status(event, status);
            command_ready_.notify_all();
        }
    }

    [[noreturn]] void run_callbacks() {
        for (;;) {
            std::unique_lock lock(mutex_);
            callback_due_.wait(lock, [&] { return !due_callbacks_.empty(); });
            const std::function<void()> callback = std::move(due_callbacks_.front());
            due_callbacks_.pop_front();
            lock.unlock();
            callback();
        }
    }

    std::mutex mutex_;
    std::condition_variable command_ready_, event_ended_, callback_due_;
    std::map<cl_command_queue, std::deque<Command>> queues_;  // none is empty
    std::set<cl_command_queue> busy_;                         // with a command that is running
    std::deque<std::function<void()>> due_callbacks_;
};

}  // namespace

Submission::Submission(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list, cl_event* event_out)
    : queue_(checked(queue)), event_out_(event_out) {
    require((wait_count == 0) == (wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
    for (cl_uint index = 0; index < wait_count; ++index) {
        waits_.emplace_back(checked(wait_list[index], CL_INVALID_EVENT_WAIT_LIST));
        require(waits_.back()->context.get() == &context(), CL_INVALID_CONTEXT);
    }
}

void Submission::submit(cl_command_type type, bool blocking, std::function<void(_cl_event&)> work) {
    auto event = Ref<_cl_event>::make();
    event->context = queue_->context;
    event->queue = queue_;
    event->type = type;
    Dispatcher::instance().submit({event, std::move(waits_), std::move(work), blocking || event_out_ != nullptr});
    if (blocking) {
        wait_until_ended(*event);
        const cl_int earlier = queue_->unreported_error.exchange(CL_SUCCESS);
        require(earlier == CL_SUCCESS, earlier);
        require(event->status == CL_COMPLETE, event->status);
    }
    if (event_out_ != nullptr) *event_out_ = event.hand_over();
}

void wait_until_ended(const _cl_event& event) { Dispatcher::instance().wait_until_ended(event); }

void end_user_event(_cl_event& event, cl_int status) { Dispatcher::instance().end_user_event(event, status); }

void add_callback(_cl_event& event, const _cl_event::Callback& callback) {
    Dispatcher::instance().add_callback(event, callback);
}

}  // namespace cu2cl::dsp
