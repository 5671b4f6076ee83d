// Makes CLBlast build its programs through the runtime's cache, for which it has no hook of its own.
// OpenCL's loader passes each call to the table of functions that its object starts with (cl_khr_icd). So CLBlast is
// given a proxy for the queue, which leads it to proxies for the context and the programs. All else is real.
#pragma once

#include <cu2cl/native.h>

namespace cu2cl::blas {

/// The queue to give CLBlast in place of `device.queue`. It stands for that until the next call for the same context,
/// so hold the runtime's lock.
cl_command_queue queue_with_cached_builds(const cu2clNativeQueue& device);

}  // namespace cu2cl::blas
