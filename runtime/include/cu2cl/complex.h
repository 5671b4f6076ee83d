// The types and functions of cuComplex.h for host code, in C and C++. Under nvcc, CUDA's own header is used.
#pragma once

#if defined(__CUDACC__) || defined(__VECTOR_TYPES_H__)

#include <cuComplex.h>

#else

#include <cu2cl/vector_types.h>
#include <math.h>

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

// `f` is the suffix of the single-precision names, here and in <math.h>. Division scales both operands by the size of
// the divisor first, so that it overflows only where CUDA's does.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are type names.
#define CU2CL_COMPLEX_FUNCTIONS(Complex, Real, f)                                                          \
    static inline Complex make_##Complex(Real real, Real imaginary) {                                      \
        const Complex z = {real, imaginary};                                                               \
        return z;                                                                                          \
    }                                                                                                      \
    static inline Real cuCreal##f(Complex z) { return z.x; }                                               \
    static inline Real cuCimag##f(Complex z) { return z.y; }                                               \
    static inline Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                                 \
    static inline Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }                       \
    static inline Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    static inline Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    static inline Complex cuCmul##f(Complex a, Complex b) {                                                \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                               \
    }                                                                                                      \
    static inline Complex cuCfma##f(Complex a, Complex b, Complex c) {                                     \
        return make_##Complex((a.x * b.x + c.x) - a.y * b.y, (a.x * b.y + c.y) + a.y * b.x);               \
    }                                                                                                      \
    static inline Complex cuCdiv##f(Complex a, Complex b) {                                                \
        const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                              \
        const Complex top = {a.x * scale, a.y * scale};                                                    \
        const Complex bottom = {b.x * scale, b.y * scale};                                                 \
        const Complex product = cuCmul##f(top, cuConj##f(bottom));                                         \
        const Real inverse_norm = 1 / (bottom.x * bottom.x + bottom.y * bottom.y);                         \
        return make_##Complex(product.x * inverse_norm, product.y * inverse_norm);                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

CU2CL_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
CU2CL_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )
#undef CU2CL_COMPLEX_FUNCTIONS

static inline cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
