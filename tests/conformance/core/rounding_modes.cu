// Saturating conversions, and every conversion and arithmetic intrinsic with a rounding mode, bit for bit on edge values.
#include <cfloat>
#include <climits>
#include <cmath>
#include "support.h"

#define MODES(X, kind, name, ...) X(kind, name##_rn(__VA_ARGS__)) X(kind, name##_rz(__VA_ARGS__)) \
    X(kind, name##_ru(__VA_ARGS__)) X(kind, name##_rd(__VA_ARGS__))
#define CONVERSIONS(X) \
    X(whole, (int)f) X(whole, (unsigned)f) X(whole, (long long)f) X(whole, (unsigned long long)f) \
    X(whole, (int)d) X(whole, (unsigned)d) X(whole, (long long)d) X(whole, (unsigned long long)d) X(whole, (bool)f) \
    X(single, (float)d) X(single, (float)l) X(single, (float)(unsigned long long)l) X(wide, (double)f) X(wide, (double)l) \
    MODES(X, whole, __float2int, f) MODES(X, whole, __float2uint, f) MODES(X, whole, __float2ll, f) MODES(X, whole, __float2ull, f) \
    MODES(X, whole, __double2int, d) MODES(X, whole, __double2uint, d) MODES(X, whole, __double2ll, d) MODES(X, whole, __double2ull, d) \
    MODES(X, single, __int2float, (int)l) MODES(X, single, __uint2float, (unsigned)l) MODES(X, single, __ll2float, l) \
    MODES(X, single, __ull2float, l) MODES(X, wide, __ll2double, l) MODES(X, wide, __ull2double, l) MODES(X, single, __double2float, d) \
    X(wide, __int2double_rn((int)l)) X(wide, __uint2double_rn((unsigned)l)) X(whole, __double2hiint(d)) X(whole, __double2loint(d)) \
    X(wide, __hiloint2double(l >> 32, l)) X(single, __uint_as_float(l)) X(single, __saturatef(f + 0.0f))
#define ARITHMETIC(X) \
    MODES(X, single, __fadd, f, g) MODES(X, single, __fsub, f, g) MODES(X, single, __fmul, f, g) MODES(X, single, __fdiv, f, g) \
    MODES(X, single, __fmaf, f, g, h) MODES(X, single, __frcp, f) MODES(X, single, __fsqrt, f) X(single, __frsqrt_rn(f)) \
    MODES(X, wide, __dadd, d, e) MODES(X, wide, __dsub, d, e) MODES(X, wide, __dmul, d, e) MODES(X, wide, __ddiv, d, e) \
    MODES(X, wide, __fma, d, e, c) MODES(X, wide, __drcp, d) MODES(X, wide, __dsqrt, d) \
    X(single, f / g) X(single, sqrtf(f)) X(single, fmaf(f, g, h)) X(wide, d / e) X(wide, sqrt(d)) X(wide, fma(d, e, c)) \
    X(single, __fadd_rn(__fmul_rn(f, g), h)) X(wide, __dadd_rn(__dmul_rn(d, e), c))

// Which NaN comes out is not promised.
__device__ long long whole(long long v) { return v; }
__device__ long long single(float v) { return v != v ? -1 : __float_as_uint(v); }
__device__ long long wide(double v) { return v != v ? -1 : __double_as_longlong(v); }

const int n = 24;
#define STORE(kind, expression) *out = kind(expression), out += rows;

__global__ void convert(const float *floats, const double *doubles, const long long *longs, long long *out, int rows) {
    float f = floats[threadIdx.x];
    double d = doubles[threadIdx.x];
    long long l = longs[threadIdx.x];
    out += threadIdx.x;
    CONVERSIONS(STORE)
}

__global__ void compute(const float *floats, const double *doubles, long long *out, int rows) {
    int a = threadIdx.x, b = blockIdx.x;
    float f = floats[a], g = floats[b], h = floats[(a * 5 + b) % n];
    double d = doubles[a], e = doubles[b], c = doubles[(a * 5 + b) % n];
    out += b * n + a;
    ARITHMETIC(STORE)
}

#define NAME(kind, expression) #expression,

int main() {
    float *f = upload(std::vector<float>{0.0f, -0.0f, 0.5f, -0.5f, 1.5f, 2.5f, -2.5f, 0.1f, -1 / 3.0f, 1.0f, -1.0f, 3.0f, 16777215.0f,
        2147483520.0f, 2147483648.0f, -2147483904.0f, 4294967296.0f, 1e19f, -1e30f, FLT_MAX, 1e-40f, INFINITY, -INFINITY, NAN});
    double *d = upload(std::vector<double>{0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, -1 / 3.0, 1.0, -1e-46, 3.0, 16777217.0,
        2147483647.5, -2147483648.5, 4294967295.5, 9223372036854775808.0, 1e20, -1e300, DBL_MAX, 1e-310, INFINITY, -INFINITY, NAN});
    long long *l = upload(std::vector<long long>{0, 1, -1, 16777217, -16777217, 16777219, 33554435, INT_MAX, INT_MIN, UINT_MAX, 0x80000080,
        0x80000081, (1ll << 53) + 1, -(1ll << 53) - 1, (1ll << 53) + 3, LLONG_MAX, LLONG_MIN, LLONG_MIN + 1, 0x4000004000000001,
        0x4000004000000000, 0x123456789abcdef, -0x123456789abcdef, 1000000007, 0x7ffffe0000000200});
    const char *conversions[] = {CONVERSIONS(NAME)}, *operations[] = {ARITHMETIC(NAME)};
    long long *out = device_zeros<long long>(100 * n * n), *row = out;
    convert<<<1, n>>>(f, d, l, out, n);
    for (const char *name : conversions) list(name, row, n), row += n;
    compute<<<n, n>>>(f, d, row = out, n * n);
    for (const char *name : operations) report(name, row, n * n), row += n * n;
    return finish();
}
