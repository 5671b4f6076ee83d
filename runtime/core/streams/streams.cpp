#include "core/streams/streams.hpp"

#include <cu2cl/internal/hybrid.hpp>

#include "core/streams/stream_capture.hpp"
#include "core/support/threads.hpp"

namespace cu2cl::runtime {
namespace {

/// Plain data, so that static destructors can still read it.
thread_local cu2clStream_t per_thread_stream = nullptr;
thread_local bool null_is_per_thread = false;

struct PerThreadStreamOwner {
    ~PerThreadStreamOwner() {
        const std::scoped_lock lock(runtime_mutex());
        streams.created.erase(std::exchange(per_thread_stream, nullptr));
    }

    Streams& streams;
};

}  // namespace

PerThreadDefault::PerThreadDefault() : outer_(std::exchange(null_is_per_thread, true)) {}
PerThreadDefault::~PerThreadDefault() { null_is_per_thread = outer_; }

Streams::Streams(Devices& open_devices, KernelLog& kernel_log, RunWork run_work)
    : devices(open_devices),
      log(kernel_log),
      backlogs(*this, run_work),
      legacy(std::in_place, *this, cu2clStreamDefault, least_priority) {}

Stream& Streams::find(cu2clStream_t handle) {
    if (handle == nullptr) handle = null_is_per_thread ? cu2clStreamPerThread : cu2clStreamLegacy;
    if (handle == cu2clStreamLegacy) return *legacy;
    if (handle != cu2clStreamPerThread) return created.at(handle);
    if (!created.contains(per_thread_stream)) {
        per_thread_stream = create(cu2clStreamDefault);
        thread_local const PerThreadStreamOwner owner{*this};
    }
    return created.at(per_thread_stream);
}

void Streams::wait_for_all() {
    Progress all;
    for (const std::unique_ptr<Device>& open : devices.all()) {
        for (const std::unique_ptr<Queue>& queue : open->queues()) all.points.push_back(queue->end());
    }
    // A step would wait for itself.
    if (!inside_backlog()) {
        for (const std::shared_ptr<Backlog>& backlog : backlogs.active()) backlog->mark_end(all);
    }
    all.wait();
}

void Streams::synchronize(cu2clStream_t handle) {
    work_of(handle).wait();
    report();
}

Progress Streams::work_of(cu2clStream_t handle) {
    const Stream& stream = find(handle);
    require_no_stream_capture(stream);
    return stream.is_legacy() ? stream.predecessors() : stream.end();
}

void Streams::report() {
    const KernelOutput printed = log.take();
    print_output(printed);
    if (printed.status != cu2clSuccess) devices.sticky_error = printed.status;
    devices.collect_kernel_fault();
    devices.require_usable();
    backlogs.report_failure();
}

void Streams::reset() {
    events.clear();
    created.clear();
    legacy.emplace(*this, cu2clStreamDefault, least_priority);
}

}  // namespace cu2cl::runtime
