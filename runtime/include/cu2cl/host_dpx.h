// The DPX intrinsics, which nvcc gives host code too: minima and maxima of 32 bits, or of two halves side by side.
#pragma once

#if defined(__cplusplus) && !defined(__CUDACC__)

namespace cu2cl_host_dpx {

/// `Lane` is as wide as the word, or half of it.
template <class Lane, bool Largest>
unsigned pick(unsigned a, unsigned b) {
    const auto choose = [](Lane x, Lane y) { return (Largest ? x >= y : x <= y) ? x : y; };
    const auto low = static_cast<unsigned>(choose(static_cast<Lane>(a), static_cast<Lane>(b)));
    const auto high = static_cast<unsigned>(choose(static_cast<Lane>(a >> 16), static_cast<Lane>(b >> 16)));
    return sizeof(Lane) == 4 ? low : high << 16 | (low & 0xffff);
}

template <class Lane>
unsigned sum(unsigned a, unsigned b) {
    return sizeof(Lane) == 4 ? a + b : ((a >> 16) + (b >> 16)) << 16 | ((a + b) & 0xffff);
}

}  // namespace cu2cl_host_dpx

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier): type names, and nvcc's own functions.
#define CU2CL_DPX(T, Lane, largest, of_three, of_sum)                                                \
    inline T of_three(T a, T b, T c) {                                                               \
        return T(cu2cl_host_dpx::pick<Lane, largest>(cu2cl_host_dpx::pick<Lane, largest>(a, b), c)); \
    }                                                                                                \
    inline T of_sum(T a, T b, T c) {                                                                 \
        return T(cu2cl_host_dpx::pick<Lane, largest>(cu2cl_host_dpx::sum<Lane>(a, b), c));           \
    }
CU2CL_DPX(int, int, true, __vimax3_s32, __viaddmax_s32)
CU2CL_DPX(int, int, false, __vimin3_s32, __viaddmin_s32)
CU2CL_DPX(unsigned, unsigned, true, __vimax3_u32, __viaddmax_u32)
CU2CL_DPX(unsigned, unsigned, false, __vimin3_u32, __viaddmin_u32)
CU2CL_DPX(unsigned, short, true, __vimax3_s16x2, __viaddmax_s16x2)
CU2CL_DPX(unsigned, short, false, __vimin3_s16x2, __viaddmin_s16x2)
CU2CL_DPX(unsigned, unsigned short, true, __vimax3_u16x2, __viaddmax_u16x2)
CU2CL_DPX(unsigned, unsigned short, false, __vimin3_u16x2, __viaddmin_u16x2)
#undef CU2CL_DPX

#define CU2CL_DPX(T, Lane, largest, of_two, of_three, of_sum)                                            \
    inline T of_two(T a, T b) {                                                                          \
        return T(cu2cl_host_dpx::pick<Lane, true>(cu2cl_host_dpx::pick<Lane, largest>(a, b), 0));        \
    }                                                                                                    \
    inline T of_three(T a, T b, T c) { return of_two(T(cu2cl_host_dpx::pick<Lane, largest>(a, b)), c); } \
    inline T of_sum(T a, T b, T c) { return of_two(T(cu2cl_host_dpx::sum<Lane>(a, b)), c); }
CU2CL_DPX(int, int, true, __vimax_s32_relu, __vimax3_s32_relu, __viaddmax_s32_relu)
CU2CL_DPX(int, int, false, __vimin_s32_relu, __vimin3_s32_relu, __viaddmin_s32_relu)
CU2CL_DPX(unsigned, short, true, __vimax_s16x2_relu, __vimax3_s16x2_relu, __viaddmax_s16x2_relu)
CU2CL_DPX(unsigned, short, false, __vimin_s16x2_relu, __vimin3_s16x2_relu, __viaddmin_s16x2_relu)
#undef CU2CL_DPX

// These also tell whether they have picked the first.
#define CU2CL_DPX(T, Half, largest, of_words, of_halves)                                         \
    inline T of_words(T a, T b, bool* is_first) {                                                \
        const T picked = T(cu2cl_host_dpx::pick<T, largest>(a, b));                              \
        *is_first = picked == a;                                                                 \
        return picked;                                                                           \
    }                                                                                            \
    inline unsigned of_halves(unsigned a, unsigned b, bool* is_first_high, bool* is_first_low) { \
        const unsigned picked = cu2cl_host_dpx::pick<Half, largest>(a, b);                       \
        *is_first_high = (picked ^ a) >> 16 == 0;                                                \
        *is_first_low = (picked ^ a) << 16 == 0;                                                 \
        return picked;                                                                           \
    }
CU2CL_DPX(int, short, true, __vibmax_s32, __vibmax_s16x2)
CU2CL_DPX(int, short, false, __vibmin_s32, __vibmin_s16x2)
CU2CL_DPX(unsigned, unsigned short, true, __vibmax_u32, __vibmax_u16x2)
CU2CL_DPX(unsigned, unsigned short, false, __vibmin_u32, __vibmin_u16x2)
#undef CU2CL_DPX
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier)

#endif
