#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_sort.h"

namespace cub {

struct DeviceMergeSort {
    template <class Keys, class Values, class Less>
    static cudaError_t StableSortPairs(void* scratch, size_t& bytes, Keys keys, Values values, long long count,
                                       Less less, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream,
                        [&](Queue& queue) { enqueue_sort(queue, unwrap(keys), unwrap(values), count, less); });
    }

    template <class Keys, class Less>
    static cudaError_t StableSortKeys(void* scratch, size_t& bytes, Keys keys, long long count, Less less,
                                      cudaStream_t stream = nullptr) {
        return StableSortPairs(scratch, bytes, keys, cu2cl::parallel::no_values(), count, less, stream);
    }

    template <class Keys, class Values, class Less>
    static cudaError_t SortPairs(void* scratch, size_t& bytes, Keys keys, Values values, long long count, Less less,
                                 cudaStream_t stream = nullptr) {
        return StableSortPairs(scratch, bytes, keys, values, count, less, stream);
    }

    template <class Keys, class Less>
    static cudaError_t SortKeys(void* scratch, size_t& bytes, Keys keys, long long count, Less less,
                                cudaStream_t stream = nullptr) {
        return StableSortKeys(scratch, bytes, keys, count, less, stream);
    }
};

}  // namespace cub
