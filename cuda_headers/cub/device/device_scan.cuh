#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_compact.h"

namespace cub {

struct DeviceScan {
    template <class In, class Out, class Op, class T>
    static cudaError_t ExclusiveScan(void* scratch, size_t& bytes, In in, Out out, Op op, T initial, long long count,
                                     cudaStream_t stream = nullptr) {
        return scan(scratch, bytes, in, out, op, initial, true, false, count, stream);
    }

    template <class In, class Out, class Op, class T>
    static cudaError_t InclusiveScanInit(void* scratch, size_t& bytes, In in, Out out, Op op, T initial,
                                         long long count, cudaStream_t stream = nullptr) {
        return scan(scratch, bytes, in, out, op, initial, true, true, count, stream);
    }

    template <class In, class Out, class Op>
    static cudaError_t InclusiveScan(void* scratch, size_t& bytes, In in, Out out, Op op, long long count,
                                     cudaStream_t stream = nullptr) {
        return scan(scratch, bytes, in, out, op, cu2cl::parallel::value_t<In>(), false, true, count, stream);
    }

    template <class In, class Out>
    static cudaError_t ExclusiveSum(void* scratch, size_t& bytes, In in, Out out, long long count,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveScan(scratch, bytes, in, out, Sum(), cu2cl::parallel::value_t<In>(), count, stream);
    }

    template <class In, class Out>
    static cudaError_t InclusiveSum(void* scratch, size_t& bytes, In in, Out out, long long count,
                                    cudaStream_t stream = nullptr) {
        return InclusiveScan(scratch, bytes, in, out, Sum(), count, stream);
    }

    // In place.
    template <class Items>
    static cudaError_t ExclusiveSum(void* scratch, size_t& bytes, Items items, long long count,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveSum(scratch, bytes, items, items, count, stream);
    }

    template <class Items>
    static cudaError_t InclusiveSum(void* scratch, size_t& bytes, Items items, long long count,
                                    cudaStream_t stream = nullptr) {
        return InclusiveSum(scratch, bytes, items, items, count, stream);
    }

    template <class Items, class Op, class T>
    static cudaError_t ExclusiveScan(void* scratch, size_t& bytes, Items items, Op op, T initial, long long count,
                                     cudaStream_t stream = nullptr) {
        return ExclusiveScan(scratch, bytes, items, items, op, initial, count, stream);
    }

    template <class Items, class Op>
    static cudaError_t InclusiveScan(void* scratch, size_t& bytes, Items items, Op op, long long count,
                                     cudaStream_t stream = nullptr) {
        return InclusiveScan(scratch, bytes, items, items, op, count, stream);
    }

    template <class Keys, class In, class Out, class Op, class T, class Equal = Equality>
    static cudaError_t ExclusiveScanByKey(void* scratch, size_t& bytes, Keys keys, In in, Out out, Op op, T initial,
                                          long long count, Equal equal = {}, cudaStream_t stream = nullptr) {
        return scan_by_key(scratch, bytes, keys, in, out, op, initial, false, count, equal, stream);
    }

    template <class Keys, class In, class Out, class Op, class Equal = Equality>
    static cudaError_t InclusiveScanByKey(void* scratch, size_t& bytes, Keys keys, In in, Out out, Op op,
                                          long long count, Equal equal = {}, cudaStream_t stream = nullptr) {
        return scan_by_key(scratch, bytes, keys, in, out, op, cu2cl::parallel::value_t<In>(), true, count, equal,
                           stream);
    }

    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t ExclusiveSumByKey(void* scratch, size_t& bytes, Keys keys, In in, Out out, long long count,
                                         Equal equal = {}, cudaStream_t stream = nullptr) {
        return ExclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), cu2cl::parallel::value_t<In>(), count, equal,
                                  stream);
    }

    template <class Keys, class In, class Out, class Equal = Equality>
    static cudaError_t InclusiveSumByKey(void* scratch, size_t& bytes, Keys keys, In in, Out out, long long count,
                                         Equal equal = {}, cudaStream_t stream = nullptr) {
        return InclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), count, equal, stream);
    }

private:
    template <class In, class Out, class Op, class T>
    static cudaError_t scan(void* scratch, size_t& bytes, In in, Out out, Op op, T initial, bool has_initial,
                            bool is_inclusive, long long count, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_scan<total_t<Op, T, In>>(queue, unwrap(in), count, op, initial, has_initial,
                                             StoreScan<unwrapped_t<Out>>{unwrap(out), is_inclusive});
        });
    }

    template <class Keys, class In, class Out, class Op, class T, class Equal>
    static cudaError_t scan_by_key(void* scratch, size_t& bytes, Keys keys, In in, Out out, Op op, T initial,
                                   bool is_inclusive, long long count, Equal equal, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_scan_by_key<total_t<Op, T, In>>(queue, heads_of(unwrap(keys), equal), unwrap(in), count, op,
                                                    initial, is_inclusive, unwrap(out));
        });
    }
};

}  // namespace cub
