// CUDA's vector types with CUDA's sizes and alignments, dim3, and the make_* functions, for C and C++.
// Under nvcc, or after a CUDA header, CUDA's own definitions are used: a file that needs both includes CUDA's first.
#pragma once

#if defined(__CUDACC__) || defined(__VECTOR_TYPES_H__)

#include <vector_functions.h>
#include <vector_types.h>

#else

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names.
#define CU2CL_VECTOR(name, T, alignment, parameters, ...)     \
    typedef struct __attribute__((aligned(alignment))) name { \
        T __VA_ARGS__;                                        \
    } name;                                                   \
    static inline name make_##name parameters {               \
        const name vector = {__VA_ARGS__};                    \
        return vector;                                        \
    }
#define CU2CL_VECTOR4(name, T, alignment) CU2CL_VECTOR(name, T, alignment, (T x, T y, T z, T w), x, y, z, w)

// Vectors of two and four are aligned to their size, up to 16 bytes. Those of three are not padded, unlike OpenCL's.
#define CU2CL_VECTORS(stem, T)                                    \
    CU2CL_VECTOR(stem##1, T, sizeof(T), (T x), x)                 \
    CU2CL_VECTOR(stem##2, T, 2 * sizeof(T), (T x, T y), x, y)     \
    CU2CL_VECTOR(stem##3, T, sizeof(T), (T x, T y, T z), x, y, z) \
    CU2CL_VECTOR4(stem##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define CU2CL_WIDE_VECTORS(stem, T)   \
    CU2CL_VECTORS(stem, T)            \
    CU2CL_VECTOR4(stem##4_16a, T, 16) \
    CU2CL_VECTOR4(stem##4_32a, T, 32)
// NOLINTEND(bugprone-macro-parentheses)

CU2CL_VECTORS(char, signed char)
CU2CL_VECTORS(uchar, unsigned char)
CU2CL_VECTORS(short, short)
CU2CL_VECTORS(ushort, unsigned short)
CU2CL_VECTORS(int, int)
CU2CL_VECTORS(uint, unsigned int)
CU2CL_VECTORS(float, float)
CU2CL_WIDE_VECTORS(long, long)
CU2CL_WIDE_VECTORS(ulong, unsigned long)
CU2CL_WIDE_VECTORS(longlong, long long)
CU2CL_WIDE_VECTORS(ulonglong, unsigned long long)
CU2CL_WIDE_VECTORS(double, double)

#undef CU2CL_WIDE_VECTORS
#undef CU2CL_VECTORS
#undef CU2CL_VECTOR4
#undef CU2CL_VECTOR

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth) {}
    constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

#endif
