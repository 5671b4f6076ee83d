// The board's runtime has no thread of its own: it starts what is waiting only during a call. So clFlush returns only
// when the queue's last command has started. Here, each launch stands behind a gate that the next call opens.
#include <chrono>
#include <map>
#include <thread>
#include <vector>

#include "board.hpp"

namespace cu2cl::test {
namespace {

auto& gates = *new std::vector<Event>;
/// The end of all but the last command.
auto& before_last = *new std::map<cl_command_queue, Event>;

void open_gates() {
    const std::scoped_lock lock(board_mutex);
    for (const Event& gate : gates) real.clSetUserEventStatus(gate.get(), CL_COMPLETE);
    gates.clear();
}

void begin_command(cl_command_queue queue) {
    const std::scoped_lock lock(board_mutex);
    open_gates();
    cl_event marker = nullptr;
    real.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker);
    before_last[queue] = adopt(marker);
}

template <class Argument>
Argument placed(Argument argument) {
    if constexpr (std::is_same_v<Argument, cl_mem>) return current_place(argument);
    return argument;
}

template <auto Member, class Result, class... Arguments>
Result command(cl_command_queue queue, Arguments... arguments) {
    begin_command(queue);
    return (real.*Member)(queue, placed(arguments)...);
}

template <auto Member, class... Arguments>
cl_int query_or_wait(Arguments... arguments) {
    open_gates();
    return (real.*Member)(arguments...);
}

cl_int flush(cl_command_queue queue) {
    const auto last_is_queued = [&] {
        const std::scoped_lock lock(board_mutex);
        open_gates();
        return is_pending(before_last[queue]);
    };
    while (last_is_queued()) std::this_thread::sleep_for(std::chrono::microseconds(200));
    return CL_SUCCESS;
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
              const std::size_t* range, const std::size_t* group, cl_uint count, const cl_event* waits,
              cl_event* event) {
    const std::scoped_lock lock(board_mutex);
    begin_command(queue);
    load_image_of(kernel);
    move_arguments_to_board(queue, kernel);
    auto* context = ask<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    std::vector<cl_event> all_waits(waits, waits + count);
    all_waits.push_back(gates.emplace_back(adopt(real.clCreateUserEvent(context, nullptr))).get());
    cl_event own = nullptr;
    const cl_int status =
        real.clEnqueueNDRangeKernel(queue, kernel, axes, offset, range, group, count + 1, all_waits.data(), &own);
    if (status != CL_SUCCESS) return status;
    note_launch(kernel, adopt(own));
    return event != nullptr ? real.clRetainEvent(*event = own) : CL_SUCCESS;
}

template <auto... Members>
void wrap_commands(cl_icd_dispatch& table) {
    ((table.*Members = command<Members>), ...);
}

}  // namespace

void imitate_queues(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    wrap_commands<&Table::clEnqueueReadBuffer, &Table::clEnqueueWriteBuffer, &Table::clEnqueueCopyBuffer,
                  &Table::clEnqueueReadBufferRect, &Table::clEnqueueWriteBufferRect, &Table::clEnqueueCopyBufferRect,
                  &Table::clEnqueueFillBuffer, &Table::clEnqueueMapBuffer, &Table::clEnqueueUnmapMemObject,
                  &Table::clEnqueueMarkerWithWaitList, &Table::clEnqueueBarrierWithWaitList>(table);
    table.clFinish = query_or_wait<&Table::clFinish>;
    table.clWaitForEvents = query_or_wait<&Table::clWaitForEvents>;
    table.clGetEventInfo = query_or_wait<&Table::clGetEventInfo>;
    table.clFlush = flush;
    table.clEnqueueNDRangeKernel = launch;
}

}  // namespace cu2cl::test

/// For tests. It is no call of the driver's, and so opens no gate.
extern "C" bool board_holds_a_launch() {
    const std::scoped_lock lock(cu2cl::test::board_mutex);
    return !cu2cl::test::gates.empty();
}
