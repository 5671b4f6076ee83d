#pragma once

#include "../../cu2cl_detail/block_collectives.h"
#include "../util_type.cuh"

namespace cub {

/// All of them run the same code here.
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
class BlockScan {
public:
    struct TempStorage {
        cu2cl::parallel::ScanStorage<T, X * Y * Z> scan;
        cu2cl::parallel::Slots<T, 1> prefix;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockScan)

    template <int Items, class Op>
    __device__ void InclusiveScan(T (&input)[Items], T (&output)[Items], Op op) {
        scan(input, output, op, true, nullptr);
    }
    template <int Items, class Op>
    __device__ void InclusiveScan(T (&input)[Items], T (&output)[Items], Op op, T& aggregate) {
        aggregate = scan(input, output, op, true, nullptr);
    }
    template <int Items, class Op>
    __device__ void InclusiveScan(T (&input)[Items], T (&output)[Items], T initial, Op op) {
        scan(input, output, op, true, Given{initial});
    }
    template <int Items, class Op>
    __device__ void InclusiveScan(T (&input)[Items], T (&output)[Items], T initial, Op op, T& aggregate) {
        aggregate = scan(input, output, op, true, Given{initial});
    }
    template <int Items, class Op, class Callback>
    __device__ void InclusiveScan(T (&input)[Items], T (&output)[Items], Op op, Callback& callback) {
        scan(input, output, op, true, &callback);
    }

    template <int Items, class Op>
    __device__ void ExclusiveScan(T (&input)[Items], T (&output)[Items], Op op) {
        scan(input, output, op, false, nullptr);
    }
    template <int Items, class Op>
    __device__ void ExclusiveScan(T (&input)[Items], T (&output)[Items], Op op, T& aggregate) {
        aggregate = scan(input, output, op, false, nullptr);
    }
    template <int Items, class Op>
    __device__ void ExclusiveScan(T (&input)[Items], T (&output)[Items], T initial, Op op) {
        scan(input, output, op, false, Given{initial});
    }
    template <int Items, class Op>
    __device__ void ExclusiveScan(T (&input)[Items], T (&output)[Items], T initial, Op op, T& aggregate) {
        aggregate = scan(input, output, op, false, Given{initial});
    }
    template <int Items, class Op, class Callback>
    __device__ void ExclusiveScan(T (&input)[Items], T (&output)[Items], Op op, Callback& callback) {
        scan(input, output, op, false, &callback);
    }

    template <int Items, class... AggregateOrCallback>
    __device__ void InclusiveSum(T (&input)[Items], T (&output)[Items], AggregateOrCallback&... extra) {
        InclusiveScan(input, output, Sum(), extra...);
    }
    template <int Items>
    __device__ void ExclusiveSum(T (&input)[Items], T (&output)[Items]) {
        scan(input, output, Sum(), false, Given{T()});
    }
    template <int Items>
    __device__ void ExclusiveSum(T (&input)[Items], T (&output)[Items], T& aggregate) {
        aggregate = scan(input, output, Sum(), false, Given{T()});
    }
    template <int Items, class Callback>
    __device__ void ExclusiveSum(T (&input)[Items], T (&output)[Items], Callback& callback) {
        scan(input, output, Sum(), false, &callback);
    }

#define CU2CL_ONE_ITEM(Name)                                   \
    template <class... Rest>                                   \
    __device__ void Name(T input, T& output, Rest&&... rest) { \
        T items[1] = {input};                                  \
        Name(items, items, std::forward<Rest>(rest)...);       \
        output = items[0];                                     \
    }
    CU2CL_ONE_ITEM(InclusiveScan)
    CU2CL_ONE_ITEM(ExclusiveScan)
    CU2CL_ONE_ITEM(InclusiveSum)
    CU2CL_ONE_ITEM(ExclusiveSum)
#undef CU2CL_ONE_ITEM

private:
    struct Given {
        T value;
    };

    __device__ T prefix_from(Given given, T) { return given.value; }

    /// As in CUB, the whole first warp calls it, and the answer of thread 0 counts.
    template <class Callback>
    __device__ T prefix_from(Callback* callback, T total) {
        if (rank() < 32) total = (*callback)(total);
        if (rank() == 0) shared_.prefix[0] = total;
        __syncthreads();
        return shared_.prefix[0];
    }

    /// Returns the block's total, without the prefix.
    template <int Items, class Op, class Prefix>
    __device__ T scan(T (&input)[Items], T (&output)[Items], Op op, bool is_inclusive, Prefix prefix) {
        const T own = cu2cl::parallel::reduce_in_order<Items>(input, Items, op);
        cu2cl::parallel::Scanned<T> scanned = cu2cl::parallel::block_scan(shared_.scan, rank(), own, op);
        T running = scanned.before;
        if constexpr (!std::is_null_pointer_v<Prefix>) {
            T start = prefix_from(prefix, scanned.total);
            running = rank() == 0 ? start : T(op(start, running));
        }
#pragma unroll
        for (int k = 0; k < Items; ++k) {
            const bool is_first = std::is_null_pointer_v<Prefix> && k == 0 && rank() == 0;
            const T through = is_first ? input[k] : T(op(running, input[k]));
            output[k] = is_inclusive ? through : running;
            running = through;
        }
        return scanned.total;
    }
};

}  // namespace cub
