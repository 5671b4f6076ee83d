// CUDA memory that is on an OpenCL device for routed launches: for one launch, or for the length of a ResidentScope.
// Guarded by the runtime's lock.
#pragma once

#include <vector>

#include "reach.hpp"

namespace cu2cl::interop {

/// Brings the spans to the device of `queue`, unless they are there, and returns their buffers. CUDA's
/// work on them must be finished.
std::vector<runtime::LentBuffer> stage(const std::vector<Span>& spans, const cu2clNativeQueue& queue);

/// Call after the launch. Writes the spans back, and frees their blocks, unless this thread is in a ResidentScope.
void finish_launch(const std::vector<Span>& spans);

/// Call if the launch has failed. Forgets what it was to write; what earlier launches wrote is kept.
void abandon_launch(const std::vector<Span>& spans);

/// Writes everything back, so that CUDA's memory is up to date.
void evict_all();

}  // namespace cu2cl::interop
