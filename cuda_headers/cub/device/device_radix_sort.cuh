#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_radix_sort.h"

namespace cub {

struct DeviceRadixSort {
#define CU2CL_SORT(Pairs, Keys, is_descending)                                                                         \
    template <class Key, class Value>                                                                                  \
    static cudaError_t Pairs(void* scratch, size_t& bytes, const Key* keys, Key* keys_out, const Value* values,        \
                             Value* values_out, long long count, int begin_bit = 0, int end_bit = 8 * sizeof(Key),     \
                             cudaStream_t stream = nullptr) {                                                          \
        return sort(scratch, bytes, keys, keys_out, values, values_out, count, begin_bit, end_bit, is_descending,      \
                    stream);                                                                                           \
    }                                                                                                                  \
    template <class Key, class Value>                                                                                  \
    static cudaError_t Pairs(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,       \
                             long long count, int begin_bit = 0, int end_bit = 8 * sizeof(Key),                        \
                             cudaStream_t stream = nullptr) {                                                          \
        return sort(scratch, bytes, keys, values, count, begin_bit, end_bit, is_descending, stream);                   \
    }                                                                                                                  \
    template <class Key>                                                                                               \
    static cudaError_t Keys(void* scratch, size_t& bytes, const Key* keys, Key* keys_out, long long count,             \
                            int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {         \
        auto* none = cu2cl::parallel::no_values();                                                                     \
        return Pairs(scratch, bytes, keys, keys_out, none, none, count, begin_bit, end_bit, stream);                   \
    }                                                                                                                  \
    template <class Key>                                                                                               \
    static cudaError_t Keys(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, long long count, int begin_bit = 0, \
                            int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr) {                            \
        DoubleBuffer<cu2cl::parallel::NoValue> none;                                                                   \
        return Pairs(scratch, bytes, keys, none, count, begin_bit, end_bit, stream);                                   \
    }
    CU2CL_SORT(SortPairs, SortKeys, false)
    CU2CL_SORT(SortPairsDescending, SortKeysDescending, true)
#undef CU2CL_SORT

private:
    template <class Key, class Value>
    static cudaError_t sort(void* scratch, size_t& bytes, const Key* keys, Key* keys_out, const Value* values,
                            Value* values_out, long long count, int begin_bit, int end_bit, bool is_descending,
                            cudaStream_t stream) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_radix_sort(queue, sort_buffers(queue, keys, keys_out, count),
                               sort_buffers(queue, values, values_out, count), count, begin_bit, end_bit,
                               is_descending);
        });
    }

    template <class Key, class Value>
    static cudaError_t sort(void* scratch, size_t& bytes, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values,
                            long long count, int begin_bit, int end_bit, bool is_descending, cudaStream_t stream) {
        using namespace cu2cl::parallel;
        const int turn = count > 0 ? radix_passes(begin_bit, end_bit) % 2 : 0;
        const cudaError_t error = cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_radix_sort(queue, buffers_of(keys, turn), buffers_of(values, turn), count, begin_bit, end_bit,
                               is_descending);
        });
        if (!scratch || error != cudaSuccess) return error;
        keys.selector ^= turn;
        values.selector ^= turn;
        return cudaSuccess;
    }

    template <class T>
    static cu2cl::parallel::SortBuffers<T> buffers_of(DoubleBuffer<T>& both, int turn) {
        return {both.Current(), turn ? both.Alternate() : both.Current(), turn ? both.Current() : both.Alternate()};
    }
};

}  // namespace cub
