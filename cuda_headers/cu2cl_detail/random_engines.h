// The integer generators of cuRAND's device API: Marsaglia's XORWOW, Philox 4x32-10 of Salmon and others, and
// L'Ecuyer's MRG32k3a. Their states have cuRAND's layout, and their seeds give cuRAND's streams.
#pragma once

#include "xorwow_jumps.h"

// Normal numbers come in pairs. A flag says which distribution's second number is waiting. The double is kept as its
// bits, so that a kernel that draws only floats runs on a device without doubles.
#define CU2CL_SPARE_NUMBERS    \
    int boxmuller_flag;        \
    int boxmuller_flag_double; \
    float boxmuller_extra;     \
    long long boxmuller_extra_double;

struct curandStateXORWOW {
    unsigned d, v[5];
    CU2CL_SPARE_NUMBERS
};

struct curandStatePhilox4_32_10 {
    uint4 ctr;
    uint4 output;
    uint2 key;
    unsigned STATE;
    CU2CL_SPARE_NUMBERS
};

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    CU2CL_SPARE_NUMBERS
};

#undef CU2CL_SPARE_NUMBERS

typedef curandStateXORWOW curandState, curandState_t, curandStateXORWOW_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;

namespace cu2cl {
namespace random {

__device__ inline void xorwow_shift(unsigned* v) {
    unsigned oldest = v[0] ^ v[0] >> 2;
    for (int i = 0; i < 4; i++) v[i] = v[i + 1];
    v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}

// The shifts are linear over GF(2), so a state count * 2^power steps on is a sum of some of the next 160.
__device__ inline void xorwow_jump(curandStateXORWOW* state, unsigned long long count, int power) {
    for (; count != 0; count >>= 1, power++) {
        if (count % 2 == 0) continue;
        unsigned v[5], sum[5] = {};
        for (int i = 0; i < 5; i++) v[i] = state->v[i];
        for (int term = 0; term < 160; term++) {
            unsigned mask = 0u - (xorwow_jumps[power][term / 32] >> term % 32 & 1);
            for (int i = 0; i < 5; i++) sum[i] ^= v[i] & mask;
            xorwow_shift(v);
        }
        for (int i = 0; i < 5; i++) state->v[i] = sum[i];
    }
}

__device__ inline uint4 philox(uint4 block, uint2 key) {
    for (int i = 0; i < 10; i++) {
        block = make_uint4(__umulhi(0xcd9e8d57u, block.z) ^ block.y ^ key.x, 0xcd9e8d57u * block.z,
                           __umulhi(0xd2511f53u, block.x) ^ block.w ^ key.y, 0xd2511f53u * block.x);
        key = make_uint2(key.x + 0x9e3779b9u, key.y + 0xbb67ae85u);
    }
    return block;
}

// Adds high * 2^64 + low to the counter.
__device__ inline void philox_advance(curandStatePhilox4_32_10* state, unsigned long long low,
                                      unsigned long long high) {
    unsigned long long first = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + low;
    unsigned long long second = ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + high + (first < low);
    state->ctr = make_uint4(first, first >> 32, second, second >> 32);
    state->output = philox(state->ctr, state->key);
}

const unsigned long long mrg_modulus1 = 4294967087u, mrg_modulus2 = 4294944443u;

// Advances one of the two recurrences by count * 2^power steps. `a`, `b` and `c` weigh its values, oldest first.
template <unsigned long long Modulus>
__device__ void mrg_jump(unsigned* values, unsigned a, unsigned b, unsigned c, unsigned long long count, int power) {
    unsigned matrix[9] = {0, 1, 0, 0, 0, 1, a, b, c};
    for (int bit = -power; count != 0; bit++) {
        unsigned next[9];
        if (bit >= 0 && count % 2 != 0) {
            for (int i = 0; i < 3; i++) {
                unsigned long long sum = 0;
                for (int k = 0; k < 3; k++) sum = (sum + (unsigned long long)matrix[3 * i + k] * values[k]) % Modulus;
                next[i] = sum;
            }
            for (int i = 0; i < 3; i++) values[i] = next[i];
        }
        if (bit >= 0) count >>= 1;
        for (int i = 0; i < 9; i++) {
            unsigned long long sum = 0;
            for (int k = 0; k < 3; k++) {
                sum = (sum + (unsigned long long)matrix[i / 3 * 3 + k] * matrix[3 * k + i % 3]) % Modulus;
            }
            next[i] = sum;
        }
        for (int i = 0; i < 9; i++) matrix[i] = next[i];
    }
}

__device__ inline void mrg_skip(curandStateMRG32k3a* state, unsigned long long count, int power) {
    mrg_jump<mrg_modulus1>(state->s1, mrg_modulus1 - 810728, 1403580, 0, count, power);
    mrg_jump<mrg_modulus2>(state->s2, mrg_modulus2 - 1370589, 0, 527612, count, power);
}

// From 1 to the first modulus.
__device__ inline unsigned mrg_next(curandStateMRG32k3a* state) {
    unsigned first = (1403580ull * state->s1[1] + 810728 * (mrg_modulus1 - state->s1[0])) % mrg_modulus1;
    unsigned second = (527612ull * state->s2[2] + 1370589 * (mrg_modulus2 - state->s2[0])) % mrg_modulus2;
    for (int i = 0; i < 2; i++) state->s1[i] = state->s1[i + 1], state->s2[i] = state->s2[i + 1];
    state->s1[2] = first, state->s2[2] = second;
    return first > second ? first - second : first + mrg_modulus1 - second;
}

template <class State>
__device__ void drop_spare_numbers(State* state) {
    state->boxmuller_flag = state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0.0f;
    state->boxmuller_extra_double = 0;
}

}  // namespace random
}  // namespace cu2cl

// XORWOW

__device__ inline void skipahead(unsigned long long count, curandStateXORWOW* state) {
    cu2cl::random::xorwow_jump(state, count, 0);
    state->d += 362437u * (unsigned)count;
}

__device__ inline void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
    cu2cl::random::xorwow_jump(state, count, 67);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                   curandStateXORWOW* state) {
    // Marsaglia's starting values, stirred by the halves of the seed.
    unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u,
             high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
    const unsigned start[5] = {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low};
    for (int i = 0; i < 5; i++) state->v[i] = start[i];
    state->d = 6615241 + low + high;
    skipahead_sequence(subsequence, state);
    skipahead(offset, state);
    cu2cl::random::drop_spare_numbers(state);
}

__device__ inline unsigned curand(curandStateXORWOW* state) {
    cu2cl::random::xorwow_shift(state->v);
    state->d += 362437;
    return state->v[4] + state->d;
}

// Philox

__device__ inline void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned word = state->STATE + count % 4;
    state->STATE = word % 4;
    cu2cl::random::philox_advance(state, count / 4 + word / 4, 0);
}

__device__ inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
    cu2cl::random::philox_advance(state, 0, count);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                   curandStatePhilox4_32_10* state) {
    state->key = make_uint2(seed, seed >> 32);
    state->ctr = make_uint4(0, 0, 0, 0);
    state->STATE = offset % 4;
    cu2cl::random::philox_advance(state, offset / 4, subsequence);
    cu2cl::random::drop_spare_numbers(state);
}

__device__ inline unsigned curand(curandStatePhilox4_32_10* state) {
    const uint4 block = state->output;
    const unsigned word = state->STATE;
    state->STATE = (word + 1) % 4;
    if (word == 3) cu2cl::random::philox_advance(state, 1, 0);
    return word == 0 ? block.x : word == 1 ? block.y : word == 2 ? block.z : block.w;
}

__device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
    uint4 four = state->output;
    cu2cl::random::philox_advance(state, 1, 0);
    uint4 next = state->output;
    for (unsigned i = 0; i < state->STATE; i++) {
        four = make_uint4(four.y, four.z, four.w, next.x);
        next = make_uint4(next.y, next.z, next.w, 0);
    }
    return four;
}

// MRG32k3a

__device__ inline void skipahead(unsigned long long count, curandStateMRG32k3a* state) {
    cu2cl::random::mrg_skip(state, count, 0);
}

__device__ inline void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
    cu2cl::random::mrg_skip(state, count, 76);
}

__device__ inline void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
    cu2cl::random::mrg_skip(state, count, 127);
}

__device__ inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                                   curandStateMRG32k3a* state) {
    const unsigned long long low = seed ? (unsigned)seed ^ 0x55555555u : 1, high = seed ? seed >> 32 ^ 0xaaaaaaaau : 1;
    for (int i = 0; i < 3; i++) {
        state->s1[i] = 12345 * (i == 1 ? high : low) % cu2cl::random::mrg_modulus1;
        state->s2[i] = 12345 * (i == 1 ? low : high) % cu2cl::random::mrg_modulus2;
    }
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
    cu2cl::random::drop_spare_numbers(state);
}

__device__ inline unsigned curand(curandStateMRG32k3a* state) {
    return (unsigned)(cu2cl::random::mrg_next(state) * 1.000000048662);
}
