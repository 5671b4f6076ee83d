// What CUB's device-wide functions have in common.
#pragma once

#include "../cub/util_type.cuh"
#include "queue.h"

namespace cu2cl::parallel {

/// Without `scratch`, it only tells how much of that `work(queue)` needs.
template <class Work>
cudaError_t cub_call(void* scratch, std::size_t& bytes, cudaStream_t stream, Work work) {
    Queue rehearsal;
    work(rehearsal);
    if (!scratch) bytes = rehearsal.scratch_bytes();
    if (!scratch || rehearsal.error != cudaSuccess) return rehearsal.error;
    if (bytes < rehearsal.scratch_bytes()) return cudaErrorInvalidValue;
    Queue queue(stream, scratch);
    work(queue);
    queue.note(cudaPeekAtLastError());
    return queue.error;
}

/// The type that CUB adds up in.
template <class Op, class Initial, class In>
using total_t = result_t<Op, Initial, value_t<In>>;

}  // namespace cu2cl::parallel
