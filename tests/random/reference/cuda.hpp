// CUDA's device functions, as the PTX manual defines them, for kernels that are compiled as plain C++. It shares no
// code with cu2cl.
#pragma once
#include <cstdint>

#include "meeting.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define __global__
#define __device__
#define __forceinline__ inline
#define __noinline__
// Each block runs on a thread of its own.
#define __shared__ static thread_local
#define WAITING reference::wait()

inline thread_local reference::Index threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

inline float fabs(float x) { return __builtin_fabsf(x); }
inline float floor(float x) { return __builtin_floorf(x); }
extern "C" double fabs(double) noexcept, floor(double) noexcept, fmin(double, double) noexcept,
    fmax(double, double) noexcept;
inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline int __ffs(unsigned x) { return __builtin_ffs(static_cast<int>(x)); }

inline unsigned atomicAdd(unsigned* at, unsigned v) { return __atomic_fetch_add(at, v, __ATOMIC_SEQ_CST); }
inline unsigned atomicOr(unsigned* at, unsigned v) { return __atomic_fetch_or(at, v, __ATOMIC_SEQ_CST); }
inline unsigned atomicExch(unsigned* at, unsigned v) { return __atomic_exchange_n(at, v, __ATOMIC_SEQ_CST); }
inline unsigned atomicCAS(unsigned* at, unsigned old, unsigned v) { return __sync_val_compare_and_swap(at, old, v); }
inline void __threadfence() { reference::fence(); }

inline void __syncthreads(int line = __builtin_LINE()) { reference::meet_block(false, line); }
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) { return reference::meet_block(vote != 0, line); }
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return reference::meet_block(vote != 0, line) != 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
    return reference::meet_block(vote == 0, line) == 0;
}

namespace reference {

template <class T>
std::uint64_t bits_of(T value) {
    std::uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T>
T shuffle(Operation operation, unsigned mask, T value, unsigned operand, int width) {
    const std::uint64_t bits =
        meet_warp({operation, mask, bits_of(value), sizeof value, operand, static_cast<unsigned>(width)});
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
unsigned combine(Operation operation, unsigned mask, T value) {
    return meet_warp({operation, mask, bits_of(value), sizeof value});
}

}  // namespace reference

#define SHUFFLE(name, operation)                                                      \
    template <class T>                                                                \
    T name(unsigned mask, T value, unsigned operand, int width = warpSize) {          \
        return shuffle(reference::Operation::operation, mask, value, operand, width); \
    }
SHUFFLE(__shfl_sync, shuffle)
SHUFFLE(__shfl_up_sync, shuffle_up)
SHUFFLE(__shfl_down_sync, shuffle_down)
SHUFFLE(__shfl_xor_sync, shuffle_xor)
#undef SHUFFLE

#define COMBINE(Result, name, Value, operation)                                            \
    inline Result name(unsigned mask, Value value) {                                       \
        return static_cast<Result>(combine(reference::Operation::operation, mask, value)); \
    }
COMBINE(unsigned, __ballot_sync, int, ballot)
COMBINE(int, __any_sync, int, any)
COMBINE(int, __all_sync, int, all)
COMBINE(unsigned, __reduce_add_sync, unsigned, add)
COMBINE(int, __reduce_add_sync, int, add)
COMBINE(unsigned, __reduce_min_sync, unsigned, min)
COMBINE(int, __reduce_min_sync, int, signed_min)
COMBINE(unsigned, __reduce_max_sync, unsigned, max)
COMBINE(int, __reduce_max_sync, int, signed_max)
COMBINE(unsigned, __reduce_and_sync, unsigned, bit_and)
COMBINE(unsigned, __reduce_or_sync, unsigned, bit_or)
COMBINE(unsigned, __reduce_xor_sync, unsigned, bit_xor)
#undef COMBINE

template <class T>
unsigned __match_any_sync(unsigned mask, T value) {
    return combine(reference::Operation::match_any, mask, value);
}

template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* same) {
    const unsigned lanes = combine(reference::Operation::match_all, mask, value);
    *same = lanes != 0;
    return lanes;
}

inline void __syncwarp(unsigned mask = ~0U) { combine(reference::Operation::sync, mask, 0); }

/// CUDA promises no more than the lane itself.
inline unsigned __activemask() { return 1U << reference::lane(); }
// NOLINTEND(bugprone-reserved-identifier)
