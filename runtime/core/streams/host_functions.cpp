#include "core/streams/host_functions.hpp"

#include <mutex>

#include "core/streams/streams.hpp"
#include "core/support/calls.hpp"

namespace cu2cl::runtime {
namespace {

std::mutex one_at_a_time;

}  // namespace

void enqueue_host_function(Stream& stream, std::function<void(cu2clError_t)> function) {
    stream.defer(work::Opaque{[&streams = stream.streams, function = std::move(function)](cu2clStream_t in) {
        // This also prints what kernels have logged, as CUDA does before it calls the function.
        const cu2clError_t status = under_lock([&] {
            streams.devices.require_usable();
            streams.synchronize(in);
        });
        const std::scoped_lock lock(one_at_a_time);
        set_thread_role(ThreadRole::host_function);
        function(status != cu2clSuccess ? status : earlier_failure());
        set_thread_role(ThreadRole::backlog);
        return status;
    }});
}

}  // namespace cu2cl::runtime
