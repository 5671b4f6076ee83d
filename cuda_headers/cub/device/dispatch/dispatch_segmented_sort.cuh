#pragma once

#include <cub/device/dispatch/dispatch_radix_sort.cuh>

CUB_NAMESPACE_BEGIN

/// DevicePartition befriends it with this list of parameters.
template <SortOrder Order, class Key, class Value, class Offset, class Begins, class Ends, class Tuning = void>
class DispatchSegmentedSort {
public:
    static cudaError_t Dispatch(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                                long long count, long long segments, Begins begins, Ends ends, bool may_overwrite,
                                cudaStream_t stream) {
        return DispatchSegmentedRadixSort<Order, Key, Value, Begins, Ends, Offset>::Dispatch(
            scratch, bytes, keys, values, count, segments, begins, ends, 0, 8 * sizeof(Key), may_overwrite, stream);
    }
};

CUB_NAMESPACE_END
