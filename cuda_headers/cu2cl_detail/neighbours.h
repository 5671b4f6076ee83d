// Combines each item of a block's tile with the one before or after it.
#pragma once

#include "views.h"

namespace cu2cl::parallel {

/// Calls `visit(k, item, left)` for this thread's items, the last first; for the tile's first only with `outside`.
template <class T, int Threads, int Items, class Visit>
__device__ void with_left(Slots<T, Threads>& edges, int rank, T (&items)[Items], T outside, bool has_outside,
                          Visit visit) {
    edges[rank] = items[Items - 1];
    __syncthreads();
#pragma unroll
    for (int k = Items - 1; k > 0; --k) visit(k, items[k], items[k - 1]);
    if (rank > 0) outside = edges[rank - 1];
    if (rank > 0 || has_outside) visit(0, items[0], outside);
}

/// The mirror image.
template <class T, int Threads, int Items, class Visit>
__device__ void with_right(Slots<T, Threads>& edges, int rank, T (&items)[Items], T outside, bool has_outside,
                           Visit visit) {
    edges[rank] = items[0];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Items - 1; ++k) visit(k, items[k], items[k + 1]);
    if (rank < Threads - 1) outside = edges[rank + 1];
    if (rank < Threads - 1 || has_outside) visit(Items - 1, items[Items - 1], outside);
}

}  // namespace cu2cl::parallel
