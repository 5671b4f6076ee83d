// The step that radix sorts are made of: a stable ranking of a block's keys by four of their bits.
#pragma once

#include <functional>

#include "block_collectives.h"

struct __half;
struct __nv_bfloat16;

namespace cu2cl::parallel {

template <class Key>
constexpr bool is_narrow_float = std::is_same_v<Key, __half> || std::is_same_v<Key, __nv_bfloat16>;

template <class Key>
constexpr bool has_radix = (std::is_arithmetic_v<Key> && sizeof(Key) <= 8) || is_narrow_float<Key>;

/// Bits that are in the order of the keys. -0 counts as 0, and a NaN lies beyond the infinity of its sign.
template <class Key>
__device__ std::conditional_t<sizeof(Key) == 8, unsigned long long, unsigned> ordered_bits(Key key) {
    static_assert(has_radix<Key>, "cu2cl's radix sort takes only numbers as keys");
    using Bits = std::conditional_t<sizeof(Key) == 8, unsigned long long, unsigned>;
    constexpr Bits sign = Bits(1) << (8 * sizeof(Key) - 1);
    if constexpr (std::is_integral_v<Key>) {
        return std::is_signed_v<Key> ? Bits(key) ^ sign : Bits(key);
    } else {
        Bits bits;
        if constexpr (is_narrow_float<Key>) {
            bits = key.bits;
        } else if constexpr (sizeof(Key) == 4) {
            bits = __float_as_uint(key);
        } else {
            bits = __double_as_longlong(key);
        }
        return bits > sign ? ~bits : bits | sign;
    }
}

struct Digit {
    int shift;
    unsigned mask;
    /// The mask for a descending sort, else 0.
    unsigned flip;

    template <class Key>
    __device__ int of(Key key) const {
        return (unsigned(ordered_bits(key) >> shift) & mask) ^ flip;
    }
};

CU2CL_HD inline Digit digit_at(int bit, int width, int end_bit, bool is_descending) {
    const unsigned mask = (1u << (end_bit - bit < width ? end_bit - bit : width)) - 1;
    return {bit, mask, is_descending ? mask : 0};
}

template <int Threads>
struct RankStorage {
    /// A column for each thread. A word counts digit d in its low half, and d + 8 in its high one.
    alignas(16) unsigned counters[8 * Threads];
    ScanStorage<unsigned, Threads> scan;
};

/// `digits` are from 0 to 15, and each thread has consecutive items.
template <int Threads, int Items>
__device__ void radix_rank(RankStorage<Threads>& storage, int rank, const int (&digits)[Items], int (&places)[Items]) {
    static_assert(Threads * Items < 65536, "a place must fit in half a word");
#pragma unroll
    for (int row = 0; row < 8; ++row) storage.counters[row * Threads + rank] = 0;
#pragma unroll
    for (int k = 0; k < Items; ++k) {
        const int word = (digits[k] & 7) * Threads + rank, shift = (digits[k] & 8) * 2;
        places[k] = storage.counters[word] >> shift & 0xFFFF;
        storage.counters[word] += 1u << shift;
    }
    __syncthreads();
    unsigned counts[8], sum = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) sum += counts[i] = storage.counters[8 * rank + i];
    const Scanned<unsigned> scanned = block_scan(storage.scan, rank, sum, std::plus<unsigned>());
    sum = (rank > 0 ? scanned.before : 0) + (scanned.total << 16);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        storage.counters[8 * rank + i] = sum;
        sum += counts[i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Items; ++k) {
        places[k] += storage.counters[(digits[k] & 7) * Threads + rank] >> (digits[k] & 8) * 2 & 0xFFFF;
    }
}

}  // namespace cu2cl::parallel
