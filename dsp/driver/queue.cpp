// Queues and events.
#include <algorithm>
#include <span>

#include "cu2cl/dsp_ext.h"
#include "driver/dispatcher.hpp"

namespace cu2cl::dsp {
namespace {

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties) {
    auto queue = Ref<_cl_command_queue>::make();
    queue->context = Ref(checked(context));
    checked(device);
    require((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, CL_INVALID_QUEUE_PROPERTIES);
    require(properties == 0 || properties == CL_QUEUE_PROFILING_ENABLE, CL_INVALID_VALUE);
    queue->properties = properties;
    return queue.hand_over();
}

void get_queue_info(cl_command_queue handle, cl_command_queue_info name, size_t capacity, void* data, size_t* size) {
    const _cl_command_queue& queue = checked(handle);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_QUEUE_CONTEXT: return answer.value<cl_context>(queue.context.get());
    case CL_QUEUE_DEVICE: return answer.value<cl_device_id>(the_device());
    case CL_QUEUE_REFERENCE_COUNT: return answer.value<cl_uint>(queue.references);
    case CL_QUEUE_PROPERTIES: return answer.value<cl_command_queue_properties>(queue.properties);
    case CL_QUEUE_LAST_PACKETS_CU2CL: return answer.value<cl_ulong>(queue.last_packets);
    default: throw Error(CL_INVALID_VALUE);
    }
}

// Commands are submitted as they are enqueued.
void flush(cl_command_queue queue) { checked(queue); }

void finish(cl_command_queue queue) { Submission(queue, 0, nullptr, nullptr).submit(CL_COMMAND_MARKER, true, {}); }

// In a queue that runs in order, markers and barriers are the same.
template <cl_command_type type>
void enqueue_wait(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
    Submission(queue, wait_count, wait_list, event).submit(type, false, {});
}

void enqueue_marker(cl_command_queue queue, cl_event* event) {
    require(event != nullptr, CL_INVALID_VALUE);
    enqueue_wait<CL_COMMAND_MARKER>(queue, 0, nullptr, event);
}

void enqueue_barrier(cl_command_queue queue) { enqueue_wait<CL_COMMAND_BARRIER>(queue, 0, nullptr, nullptr); }

void enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event* events) {
    require(count > 0 && events != nullptr, CL_INVALID_VALUE);
    enqueue_wait<CL_COMMAND_BARRIER>(queue, count, events, nullptr);
}

void wait_for_events(cl_uint count, const cl_event* list) {
    require(count > 0 && list != nullptr, CL_INVALID_VALUE);
    const std::span events(list, count);
    for (cl_event event : events) {
        const cl_context context = checked(event).context.get();
        require(context == events[0]->context.get(), CL_INVALID_CONTEXT);
    }
    for (cl_event event : events) wait_until_ended(*event);
    require(std::ranges::all_of(events, [](cl_event event) { return event->status == CL_COMPLETE; }),
            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

cl_event create_user_event(cl_context context) {
    auto event = Ref<_cl_event>::make();
    event->context = Ref(checked(context));
    return event.hand_over();
}

void set_user_event_status(cl_event event, cl_int status) {
    require(checked(event).type == CL_COMMAND_USER, CL_INVALID_EVENT);
    require(status <= CL_COMPLETE, CL_INVALID_VALUE);
    end_user_event(*event, status);
}

void set_event_callback(cl_event event, cl_int status, void (*function)(cl_event, cl_int, void*), void* data) {
    require(function != nullptr && status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE);
    add_callback(checked(event), {status, function, data});
}

void get_event_info(cl_event handle, cl_event_info name, size_t capacity, void* data, size_t* size) {
    const _cl_event& event = checked(handle);
    const Answer answer{capacity, data, size};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return answer.value<cl_command_queue>(event.queue.get());
    case CL_EVENT_CONTEXT: return answer.value<cl_context>(event.context.get());
    case CL_EVENT_COMMAND_TYPE: return answer.value<cl_command_type>(event.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return answer.value<cl_int>(event.status);
    case CL_EVENT_REFERENCE_COUNT: return answer.value<cl_uint>(event.references);
    default: throw Error(CL_INVALID_VALUE);
    }
}

void get_profiling_info(cl_event handle, cl_profiling_info name, size_t capacity, void* data, size_t* size) {
    const _cl_event& event = checked(handle);
    require(event.type != CL_COMMAND_USER && event.status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
    const auto answer = [&](bool is_available, cl_ulong value) {
        require(is_available, CL_PROFILING_INFO_NOT_AVAILABLE);
        Answer{capacity, data, size}.value<cl_ulong>(value);
    };
    const bool is_timed = event.queue->properties == CL_QUEUE_PROFILING_ENABLE;
    const bool is_kernel = event.type == CL_COMMAND_NDRANGE_KERNEL || event.type == CL_COMMAND_TASK;
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT: return answer(is_timed, event.queued_at);
    case CL_PROFILING_COMMAND_START: return answer(is_timed, event.started_at);
    case CL_PROFILING_COMMAND_END: return answer(is_timed, event.ended_at);
    case CL_PROFILING_COMMAND_PACKETS_CU2CL: return answer(is_kernel, event.counts.packets);
    case CL_PROFILING_COMMAND_INSTRUCTIONS_CU2CL: return answer(is_kernel, event.counts.instructions);
    default: throw Error(CL_INVALID_VALUE);
    }
}

}  // namespace

void add_queue_calls(cl_icd_dispatch& table) {
    table.clCreateCommandQueue = entry<create_queue>;
    table.clRetainCommandQueue = entry<retain<_cl_command_queue>>;
    table.clReleaseCommandQueue = entry<release<_cl_command_queue>>;
    table.clGetCommandQueueInfo = entry<get_queue_info>;
    table.clFlush = entry<flush>;
    table.clFinish = entry<finish>;
    table.clEnqueueMarkerWithWaitList = entry<enqueue_wait<CL_COMMAND_MARKER>>;
    table.clEnqueueBarrierWithWaitList = entry<enqueue_wait<CL_COMMAND_BARRIER>>;
    table.clEnqueueMarker = entry<enqueue_marker>;
    table.clEnqueueBarrier = entry<enqueue_barrier>;
    table.clEnqueueWaitForEvents = entry<enqueue_wait_for_events>;
    table.clWaitForEvents = entry<wait_for_events>;
    table.clCreateUserEvent = entry<create_user_event>;
    table.clSetUserEventStatus = entry<set_user_event_status>;
    table.clSetEventCallback = entry<set_event_callback>;
    table.clRetainEvent = entry<retain<_cl_event>>;
    table.clReleaseEvent = entry<release<_cl_event>>;
    table.clGetEventInfo = entry<get_event_info>;
    table.clGetEventProfilingInfo = entry<get_profiling_info>;
}

}  // namespace cu2cl::dsp
