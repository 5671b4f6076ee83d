#include "tally.hpp"

#include <cu2cl/internal/messages.hpp>

#include <utility>

namespace cu2cl::interop {
namespace {

using std::to_string;

void report() {
    const Counters& counts = tally();
    if (runtime::logging(runtime::Topic::counters)) {
        runtime::print_message(to_string(counts.routed_launches) + " routed launches, " +
                               to_string(counts.allocations) + " allocations, " + to_string(counts.bytes_held) +
                               " bytes of staging held, " + to_string(counts.cuda_bytes_held) + " on the GPU; " +
                               to_string(counts.bytes_copied_from_cuda) + " bytes copied from CUDA, " +
                               to_string(counts.bytes_copied_to_cuda) + " to it");
    }
    release_idle_staging();
    if (runtime::logging(runtime::Topic::leaks)) {
        runtime::print_message("the program left " + to_string(counts.shared_buffers) + " shared buffers, " +
                               to_string(counts.bytes_held) + " bytes of staging and " +
                               to_string(counts.cuda_bytes_held) + " on the GPU");
    }
}

}  // namespace

Counters& tally() {
    static Counters counts;
    return counts;
}

Counters counters() {
    const Lock lock;
    Counters counts = tally();
    counts.live_handles = cu2clGetHandleCounts().total;
    return counts;
}

void report_at_exit() {
    static bool arranged = false;
    if (!std::exchange(arranged, true)) runtime::before_devices_close(report);
}

}  // namespace cu2cl::interop
