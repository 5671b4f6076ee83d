// Reduction and scan over a block. They go through shared memory, since a shuffle costs two barriers on a device
// without warps. Both keep the operands' order, and then their storage can be used again at once.
#pragma once

#include "views.h"

/// Whether shuffles are the hardware's. It must be the whole condition of an `if`.
__device__ bool cu2cl_has_warps();

namespace cu2cl::parallel {

template <class T, int Threads>
struct ReduceStorage {
    static constexpr int warps = (Threads + 31) / 32;
    /// 33 to a warp, which puts the warps' values into different banks.
    Slots<T, 33 * warps> values;
    Slots<T, warps> totals;
};

template <int Count, class T, class Op>
__device__ T reduce_tree(T* values, Op& op) {
    if constexpr (Count == 1) {
        return values[0];
    } else {
        T left = reduce_tree<Count / 2>(values, op), right = reduce_tree<Count / 2>(values + Count / 2, op);
        return op(left, right);
    }
}

/// Pairwise, in the order of CUB's shuffles, so that a float sum rounds the same.
template <class T, class Op>
__device__ T reduce_warp_values(T* values, int count, Op& op) {
    if (count >= 32) return reduce_tree<32>(values, op);
#pragma unroll 1
    for (int step = 1; step < 32; step *= 2) {
#pragma unroll 1
        for (int i = 0; i < 32; i += 2 * step) {
            if (i + step < count) values[i] = op(values[i], values[i + step]);
        }
    }
    return values[0];
}

template <int Most, class T, class Op>
__device__ T reduce_in_order(T* values, int count, Op& op) {
    T total = values[0];
#pragma unroll
    for (int i = 1; i < Most; ++i) {
        if (i < count) total = op(total, values[i]);
    }
    return total;
}

/// Gives thread 0 the total of the first `count` threads.
template <class T, int Threads, class Op>
__device__ T block_reduce(ReduceStorage<T, Threads>& storage, int rank, T value, int count, Op op) {
    constexpr int warps = ReduceStorage<T, Threads>::warps;
    storage.values[rank + rank / 32] = value;
    __syncthreads();
    if (rank * 32 < count) storage.totals[rank] = reduce_warp_values(&storage.values[rank * 33], count - rank * 32, op);
    __syncthreads();
    if (rank == 0 && count > 0) value = reduce_in_order<warps>(&storage.totals[0], (count + 31) / 32, op);
    return value;
}

/// The same, in the same order, for a whole number of warps. As in CUB, a barrier must come before the storage's next
/// use.
template <class T, int Threads, class Op>
__device__ T block_reduce_by_shuffles(ReduceStorage<T, Threads>& storage, int rank, T value, int count, Op op) {
    constexpr int warps = ReduceStorage<T, Threads>::warps;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        T other = __shfl_down_sync(~0u, value, distance);
        if (count == Threads || rank + distance < count) value = op(value, other);
    }
    if constexpr (warps > 1) {
        if (rank % 32 == 0) storage.totals[rank / 32] = value;
        __syncthreads();
        if (rank == 0) value = reduce_in_order<warps>(&storage.totals[0], (count + 31) / 32, op);
    }
    return value;
}

template <class T, int Threads>
struct ScanStorage {
    /// Near the square root, and odd for the sake of the banks.
    static constexpr int row = Threads <= 64 ? 7 : Threads <= 384 ? 15 : 31;
    static constexpr int rows = (Threads + row - 1) / row;
    Slots<T, Threads> values;
    Slots<T, rows> totals;
};

/// Replaces each value but the first by the total of those before it, and returns the total of all.
template <int Most, class T, class Op>
__device__ T scan_in_order(T* values, int count, Op& op) {
    T total = values[0];
#pragma unroll
    for (int i = 1; i < Most; ++i) {
        if (i < count) {
            T next = values[i];
            values[i] = total;
            total = op(total, next);
        }
    }
    return total;
}

template <class T>
struct Scanned {
    /// The total of the threads before this one; for thread 0, its own value.
    T before;
    T total;
};

template <class T, int Threads, class Op>
__device__ Scanned<T> block_scan(ScanStorage<T, Threads>& storage, int rank, T value, Op op) {
    constexpr int row = ScanStorage<T, Threads>::row, rows = ScanStorage<T, Threads>::rows;
    storage.values[rank] = value;
    __syncthreads();
    if (rank < rows) storage.totals[rank] = scan_in_order<row>(&storage.values[rank * row], Threads - rank * row, op);
    __syncthreads();
    if (rank == 0) storage.totals[0] = scan_in_order<rows>(&storage.totals[0], rows, op);
    __syncthreads();
    T before = storage.values[rank];
    if (rank >= row) before = rank % row == 0 ? storage.totals[rank / row] : T(op(storage.totals[rank / row], before));
    return {before, storage.totals[0]};
}

}  // namespace cu2cl::parallel
