#pragma once

#include "../../cu2cl_detail/radix_rank.h"
#include "block_load.cuh"
#include "block_scan.cuh"

namespace cub {

/// The parameters between the values' type and Y only tune CUB's code.
template <class Key, int X, int Items, class Value = NullType, int RadixBits = 4, bool Memoize = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int BankSize = 0, int Y = 1, int Z = 1>
class BlockRadixSort {
    static constexpr int threads = X * Y * Z, key_bits = 8 * sizeof(Key);

public:
    union TempStorage {
        cu2cl::parallel::RankStorage<threads> ranking;
        Key keys[threads * Items];
        cu2cl::parallel::Slots<Value, threads * Items> values;
    };
    CU2CL_BLOCK_COLLECTIVE(BlockRadixSort)

#define CU2CL_SORT(Name, is_descending, stripe)                                                                 \
    __device__ void Name(Key(&keys)[Items], int begin_bit = 0, int end_bit = key_bits) {                        \
        sort<stripe>(begin_bit, end_bit, is_descending, keys);                                                  \
    }                                                                                                           \
    __device__ void Name(Key(&keys)[Items], Value(&values)[Items], int begin_bit = 0, int end_bit = key_bits) { \
        sort<stripe>(begin_bit, end_bit, is_descending, keys, values);                                          \
    }
    CU2CL_SORT(Sort, false, 1)
    CU2CL_SORT(SortDescending, true, 1)
    CU2CL_SORT(SortBlockedToStriped, false, threads)
    CU2CL_SORT(SortDescendingBlockedToStriped, true, threads)
#undef CU2CL_SORT

private:
    template <int Stripe, class T>
    __device__ void exchange(T* tile, T (&items)[Items], int (&places)[Items]) {
        __syncthreads();
        cu2cl::parallel::scatter_items(tile, items, places);
        __syncthreads();
        cu2cl::parallel::load_items<Stripe>(rank(), tile, items);
    }

    template <int Stripe, class... Values>
    __device__ void pass(cu2cl::parallel::Digit digit, Key (&keys)[Items], Values&... values) {
        int digits[Items], places[Items];
#pragma unroll
        for (int k = 0; k < Items; ++k) digits[k] = digit.of(keys[k]);
        cu2cl::parallel::radix_rank(shared_.ranking, rank(), digits, places);
        exchange<Stripe>(shared_.keys, keys, places);
        if constexpr (sizeof...(Values) > 0) exchange<Stripe>(&shared_.values[0], values..., places);
    }

    template <int Stripe, class... Values>
    __device__ void sort(int bit, int end_bit, bool is_descending, Key (&keys)[Items], Values&... values) {
        // A striped result takes a last pass of its own.
        for (; bit + (Stripe == 1 ? 0 : 4) < end_bit; bit += 4) {
            pass<1>(cu2cl::parallel::digit_at(bit, 4, end_bit, is_descending), keys, values...);
            __syncthreads();
        }
        if constexpr (Stripe != 1)
            pass<Stripe>(cu2cl::parallel::digit_at(bit, 4, end_bit, is_descending), keys, values...);
    }
};

}  // namespace cub
