// Loads, stores, shuffles and atomics of one 16-bit format; a part of narrow_format.h.

namespace cu2cl::narrow {

__device__ inline unsigned packed(CU2CL_TWO a) { return a.x.bits | (unsigned)a.y.bits << 16; }
__device__ inline CU2CL_TWO CU2CL_NAME(unpacked_, )(unsigned bits) {
    return {CU2CL_WITH_BITS(bits & 0xFFFF), CU2CL_WITH_BITS(bits >> 16)};
}

}  // namespace cu2cl::narrow

#define CU2CL_UNPACKED cu2cl::narrow::CU2CL_NAME(unpacked_, )

#define CU2CL_LOAD(name)                                                      \
    __device__ inline CU2CL_ONE name(const CU2CL_ONE* from) { return *from; } \
    __device__ inline CU2CL_TWO name(const CU2CL_TWO* from) { return *from; }
#define CU2CL_FRESH_LOAD(name)                                         \
    __device__ inline CU2CL_ONE name(const CU2CL_ONE* from) {          \
        return CU2CL_WITH_BITS(*(const volatile unsigned short*)from); \
    }                                                                  \
    __device__ inline CU2CL_TWO name(const CU2CL_TWO* from) { return CU2CL_UNPACKED(*(const volatile unsigned*)from); }
#define CU2CL_STORE(name)                                                        \
    __device__ inline void name(CU2CL_ONE* to, CU2CL_ONE value) { *to = value; } \
    __device__ inline void name(CU2CL_TWO* to, CU2CL_TWO value) { *to = value; }
#define CU2CL_SHUFFLE(name, Lane)                                                                 \
    __device__ inline CU2CL_ONE name(unsigned mask, CU2CL_ONE value, Lane lane, int width = 32) { \
        return CU2CL_WITH_BITS(name(mask, (unsigned)value.bits, lane, width));                    \
    }                                                                                             \
    __device__ inline CU2CL_TWO name(unsigned mask, CU2CL_TWO value, Lane lane, int width = 32) { \
        return CU2CL_UNPACKED(name(mask, cu2cl::narrow::packed(value), lane, width));             \
    }
CU2CL_LOAD(__ldg)
CU2CL_LOAD(__ldca)
CU2CL_LOAD(__ldcs)
CU2CL_LOAD(__ldlu)
CU2CL_FRESH_LOAD(__ldcg)
CU2CL_FRESH_LOAD(__ldcv)
CU2CL_STORE(__stwb)
CU2CL_STORE(__stcg)
CU2CL_STORE(__stcs)
CU2CL_STORE(__stwt)
CU2CL_SHUFFLE(__shfl_sync, int)
CU2CL_SHUFFLE(__shfl_up_sync, unsigned)
CU2CL_SHUFFLE(__shfl_down_sync, unsigned)
CU2CL_SHUFFLE(__shfl_xor_sync, int)
#undef CU2CL_SHUFFLE
#undef CU2CL_STORE
#undef CU2CL_FRESH_LOAD
#undef CU2CL_LOAD

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
__device__ unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value);
#endif

// These are templates so that a program's own versions, for older GPUs, take precedence.
template <class = void>
__device__ CU2CL_ONE atomicAdd(CU2CL_ONE* address, CU2CL_ONE value) {
    unsigned short seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS(&address->bits, expected, __hadd(CU2CL_WITH_BITS(expected), value).bits);
    } while (seen != expected);
    return CU2CL_WITH_BITS(seen);
}

template <class = void>
__device__ CU2CL_TWO atomicAdd(CU2CL_TWO* address, CU2CL_TWO value) {
    unsigned seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS((unsigned*)address, expected, cu2cl::narrow::packed(__hadd2(CU2CL_UNPACKED(expected), value)));
    } while (seen != expected);
    return CU2CL_UNPACKED(seen);
}

#undef CU2CL_UNPACKED
