// Rounding to 16-bit floating point. Everything is computed in float, which has enough bits that rounding its sum,
// product, quotient or root once more gives the correctly rounded result. Other values are first rounded to odd.
#pragma once

#include <math.h>
#include <string.h>

#include <limits>

#include "host_device.h"

namespace cu2cl::narrow {

enum Direction { nearest, to_zero, down, up };

/// The only NaN that CUDA's arithmetic gives, in both formats.
constexpr unsigned short nan_bits = 0x7FFF;

CU2CL_HD inline unsigned bits_of(float value) {
#ifdef __CUDA_ARCH__
    return __float_as_uint(value);
#else
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
#endif
}

CU2CL_HD inline float float_with(unsigned bits) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
#endif
}

/// Of the two floats around an inexact value, the one whose last bit is set. Rounding that again is never a false tie.
CU2CL_HD inline float to_odd(float rounded, bool is_too_small, bool is_too_large) {
    const unsigned bits = bits_of(rounded);
    if ((bits & 1) != 0 || !(is_too_small || is_too_large)) return rounded;
    return float_with(is_too_small == (bits >> 31 == 0) ? bits + 1 : bits - 1);
}

CU2CL_HD inline float odd_float(double value) {
    const float rounded = (float)value;
    return to_odd(rounded, value > rounded, value < rounded);
}

CU2CL_HD inline float odd_float(unsigned long long value) {
    float scale = 1;
    for (; value >> 24 != 0; scale *= 256) value = value >> 8 | ((value & 255) != 0);
    return (unsigned)value * scale;
}

CU2CL_HD inline float odd_float(long long value) {
    return value < 0 ? -odd_float(0ull - value) : odd_float(0ull + value);
}

/// For factors whose product is exact in float.
CU2CL_HD inline float odd_fma(float a, float b, float c) {
    const float product = a * b, sum = fmaf(a, b, c);
    const float error = fabsf(product) >= fabsf(c) ? c - (sum - product) : product - (sum - c);
    return fabsf(error) < INFINITY ? to_odd(sum, error > 0, error < 0) : sum;
}

/// Turns the bits of the value nearest to `exact`, which is `rounded`, into those of the next one in a direction.
CU2CL_HD inline unsigned short directed(unsigned short bits, float rounded, float exact, Direction direction) {
    const bool is_outward = direction == (bits >> 15 != 0 ? down : up);
    if (is_outward) return fabsf(rounded) < fabsf(exact) ? bits + 1 : bits;
    return direction != nearest && fabsf(rounded) > fabsf(exact) ? bits - 1 : bits;
}

/// CUDA saturates, and turns a NaN into 0, or at 64 bits into the value with just the top bit set.
template <class Integer>
CU2CL_HD Integer to_integer(float whole) {
    constexpr Integer least = (std::numeric_limits<Integer>::min)(), most = (std::numeric_limits<Integer>::max)();
    if (whole != whole) return sizeof(Integer) == 8 ? (Integer)(1ull << 63) : 0;
    return whole <= (float)least ? least : whole >= (float)most ? most : (Integer)whole;
}

/// A NaN loses to a number, and -0 is less than 0.
CU2CL_HD inline float smaller(float a, float b) {
    return a == b ? float_with(bits_of(a) | bits_of(b)) : a < b || b != b ? a : b;
}
CU2CL_HD inline float larger(float a, float b) {
    return a == b ? float_with(bits_of(a) & bits_of(b)) : a > b || b != b ? a : b;
}

}  // namespace cu2cl::narrow
