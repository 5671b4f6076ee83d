// What BlockScan runs, whichever algorithm it is asked for. It needs no shuffles.
#pragma once

#include <cub/thread/thread_reduce.cuh>
#include <cub/thread/thread_scan.cuh>
#include <cub/warp/warp_scan.cuh>

#include "../../../cu2cl_detail/block_collectives.h"

CUB_NAMESPACE_BEGIN
namespace detail {

template <class T, int X, int Y, int Z>
struct BlockScanWarpScans {
    struct TempStorage {
        cu2cl::parallel::ScanStorage<T, X * Y * Z> scan;
        cu2cl::parallel::Slots<T, 1> prefix;
    };
    TempStorage& storage;
    __device__ BlockScanWarpScans(TempStorage& shared) : storage(shared) {}

    template <class Op>
    __device__ void ExclusiveScan(T input, T& before, Op op) {
        before = scan(input, op).before;
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& before, Op op, T& total) {
        const Scanned scanned = scan(input, op);
        before = scanned.before;
        total = scanned.total;
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& before, const T& initial, Op op) {
        before = after(initial, scan(input, op), op);
    }
    template <class Op>
    __device__ void ExclusiveScan(T input, T& before, const T& initial, Op op, T& total) {
        const Scanned scanned = scan(input, op);
        before = after(initial, scanned, op);
        total = scanned.total;
    }
    /// As in NVIDIA's, the whole first warp calls `prefix_for`, and the answer of thread 0 counts.
    template <class Op, class Callback>
    __device__ void ExclusiveScan(T input, T& before, Op op, Callback& prefix_for) {
        Scanned scanned = scan(input, op);
        if (rank() < 32) scanned.total = prefix_for(scanned.total);
        if (rank() == 0) storage.prefix[0] = scanned.total;
        __syncthreads();
        before = after(storage.prefix[0], scanned, op);
    }

    template <class Op>
    __device__ void InclusiveScan(T input, T& through, Op op) {
        T total = input;
        InclusiveScan(input, through, op, total);
    }
    template <class Op>
    __device__ void InclusiveScan(T input, T& through, Op op, T& total) {
        Scanned scanned = scan(input, op);
        through = rank() == 0 ? input : T(op(scanned.before, input));
        total = scanned.total;
    }
    template <class Op, class Callback>
    __device__ void InclusiveScan(T input, T& through, Op op, Callback& prefix_for) {
        ExclusiveScan(input, through, op, prefix_for);
        through = op(through, input);
    }

private:
    using Scanned = cu2cl::parallel::Scanned<T>;

    __device__ static int rank() { return RowMajorTid(X, Y, Z); }

    template <class Op>
    __device__ Scanned scan(T input, Op op) {
        return cu2cl::parallel::block_scan(storage.scan, rank(), input, op);
    }

    template <class Op>
    __device__ static T after(T prefix, Scanned scanned, Op op) {
        return rank() == 0 ? prefix : T(op(prefix, scanned.before));
    }
};

template <class T, int X, int Y, int Z, bool Memoizes>
using BlockScanRaking = BlockScanWarpScans<T, X, Y, Z>;

}  // namespace detail
CUB_NAMESPACE_END
