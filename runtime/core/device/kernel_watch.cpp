#include "core/device/kernel_watch.hpp"

#include <algorithm>

namespace cu2cl::runtime {
namespace {

std::vector<KernelWatch*>& watches() {
    static auto& all = *new std::vector<KernelWatch*>;  // Static destructors may still launch.
    return all;
}

}  // namespace

KernelWatch::KernelWatch(cl_context context) : context_(context) { watches().push_back(this); }

KernelWatch::~KernelWatch() { std::erase(watches(), this); }

KernelWatch* KernelWatch::of(cl_command_queue queue) {
    if (watches().empty()) return nullptr;
    const auto found = std::ranges::find(watches(), context_of(queue), &KernelWatch::context_);
    return found != watches().end() ? *found : nullptr;
}

void KernelWatch::add(cl_kernel kernel, Handle<cl_event> event) {
    pending_.push_back({kernel_name(kernel), std::move(event)});
    if (pending_.size() > next_sweep_) drop_ended();
}

std::optional<std::string> KernelWatch::take_failure() {
    drop_ended();
    return std::exchange(failure_, std::nullopt);
}

void KernelWatch::drop_ended() {
    std::erase_if(pending_, [&](const Pending& pending) {
        cl_int state = CL_QUEUED;
        clGetEventInfo(pending.event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
        if (state < CL_COMPLETE && !failure_) failure_ = pending.kernel;
        return state <= CL_COMPLETE;
    });
    next_sweep_ = 2 * pending_.size() + 16;
}

}  // namespace cu2cl::runtime
