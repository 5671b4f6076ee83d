#include "host_functions.hpp"

#include <cu2cl/runtime.h>

#include <mutex>

namespace cu2cl::runtime {
namespace {

thread_local bool is_inside = false;
std::mutex one_at_a_time;

}  // namespace

void enqueue_host_function(Stream& stream, std::function<void(cu2clError_t)> function) {
    stream.defer([function = std::move(function)](cu2clStream_t in) {
        // This also prints what kernels have logged, as CUDA does before it calls the function.
        const cu2clError_t status = cu2clStreamSynchronize(in);
        const std::scoped_lock lock(one_at_a_time);
        is_inside = true;
        function(status != cu2clSuccess ? status : earlier_failure());
        is_inside = false;
        return status;
    });
}

bool inside_host_function() { return is_inside; }

}  // namespace cu2cl::runtime
