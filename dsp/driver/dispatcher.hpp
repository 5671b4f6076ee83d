// Runs the commands of all queues on two threads that live as long as the process: kernels on one, and all else on the
// other, as a DMA engine works beside a core.
//
// A command is ready when all before it in its queue, and the events that it waits for, have ended; the oldest ready
// command runs next. Event callbacks run on a third thread, so that a slow one holds up no command.
#pragma once

#include <functional>

#include "driver/objects.hpp"

namespace cu2cl::dsp {

/// The parameters that every clEnqueue call has, checked.
class Submission {
public:
    Submission(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list, cl_event* event_out);

    _cl_context& context() const { return *queue_->context; }

    /// `work` may be empty. If it throws, its event fails and later commands still run.
    void submit(cl_command_type type, bool blocking, std::function<void(_cl_event&)> work);

private:
    Ref<_cl_command_queue> queue_;
    std::vector<Ref<_cl_event>> waits_;
    cl_event* event_out_;
};

void wait_until_ended(const _cl_event& event);

/// Throws if the event has ended already.
void end_user_event(_cl_event& event, cl_int status);

void add_callback(_cl_event& event, const _cl_event::Callback& callback);

}  // namespace cu2cl::dsp
