// The runtime's one lock; docs/runtime-internals.md says who releases it when.
#pragma once

#include <mutex>

namespace cu2cl::runtime {

/// Guards all of the runtime's state. Hold it around calls on a queue from side_queue().
std::recursive_mutex& runtime_mutex();

}  // namespace cu2cl::runtime
