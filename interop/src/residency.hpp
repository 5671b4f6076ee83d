// CUDA memory that is on an OpenCL device for routed launches: for one launch, or for the length of a ResidentScope.
// Guarded by the runtime's lock.
#pragma once

#include <vector>

#include "guard_pages.hpp"
#include "span.hpp"

namespace cu2cl::interop {

bool is_in_scope();

/// Grows the spans over those on the device that share an allocation with them. Launches of a ResidentScope that join
/// their allocations in different ways so come to use one buffer, and do not keep evicting each other's.
std::vector<Span> joined_with_residents(const std::vector<Span>& spans);

/// Brings the spans to the device of `queue`, unless they are there, and returns their buffers. CUDA's
/// work on them must be finished.
std::vector<runtime::LentBuffer> stage(const std::vector<Span>& spans, const cu2clNativeQueue& queue);

/// The host memory of each staged span; null where it has none.
std::vector<GuardedMemory*> host_memory_of(const std::vector<Span>& spans);

/// Enqueues, in own_stream(), a copy of the bytes that a kernel would find in `range`, which is in one allocation.
/// Call return_to_device() once it is done.
void start_reading_latest(std::byte* to, Range range);
void return_to_device(const std::vector<Span>& spans);

/// Frees the blocks of all but the staged spans.
void evict_others(const std::vector<Span>& spans);

/// Whether earlier launches of a ResidentScope have results in the staged spans, which another run would not start
/// from.
bool holds_results(const std::vector<Span>& spans);

/// Call after the launch. Writes the spans back, and frees their blocks, unless this thread is in a ResidentScope.
/// `atomic_bytes` is the width of the kernel's widest atomics, or 0. Returns false, and has written nothing, if CUDA
/// has meanwhile changed a word that such a kernel changed too.
bool finish_launch(const std::vector<Span>& spans, std::size_t atomic_bytes);

/// Call if the launch has failed. Forgets what it was to write; what earlier launches wrote is kept.
void abandon_launch(const std::vector<Span>& spans);

/// Writes everything back, so that CUDA's memory is up to date.
void evict_all();

}  // namespace cu2cl::interop
