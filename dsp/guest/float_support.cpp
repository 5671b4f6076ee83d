// The floating-point operations for which Hexagon V67 has no instruction, and LLVM calls a routine. All are exact or
// rounded to nearest even, subnormal numbers included. Debian has no compiler-rt for Hexagon that could supply them.
#include <stdint.h>

namespace cu2cl::dsp {

double divide(double a, double b) asm("__hexagon_divdf3");
double fused_multiply_add(double a, double b, double c) asm("fma");
float square_root(float x) asm("__hexagon_sqrtf");
double square_root(double x) asm("sqrt");
float widen_half(uint16_t bits) asm("__extendhfsf2");
uint16_t narrow_to_half(float x) asm("__truncsfhf2");
uint16_t narrow_to_half(double x) asm("__truncdfhf2");

namespace {

/// (-1)^negative * mantissa * 2^exponent. An inexact mantissa has its lowest bit set.
struct Number {
    bool negative;
    int exponent;
    uint64_t mantissa;
};

template <class Bits, int fraction_bits>
struct Format {
    static constexpr int precision = fraction_bits + 1;
    static constexpr int sign_position = sizeof(Bits) * 8 - 1;
    static constexpr int bias = (1 << (sign_position - fraction_bits - 1)) - 1;
    static constexpr Bits sign = Bits{1} << sign_position;
    static constexpr Bits hidden_bit = Bits{1} << fraction_bits;
    static constexpr Bits infinity = sign - hidden_bit;
    static constexpr Bits nan = sign - 1;

    static Bits bits(auto value) { return __builtin_bit_cast(Bits, value); }
    static Bits magnitude(auto value) { return bits(value) & (sign - 1); }
    static bool is_finite(auto value) { return magnitude(value) < infinity; }
    static bool is_ordinary(auto value) { return is_finite(value) && magnitude(value) != 0; }

    /// Of an ordinary number. The mantissa has exactly `precision` bits.
    static Number unpack(auto value) {
        const int field = static_cast<int>(magnitude(value) >> fraction_bits);
        const uint64_t mantissa = (bits(value) & (hidden_bit - 1)) | (field != 0 ? hidden_bit : 0);
        const int shift = __builtin_clzg(mantissa) - (64 - precision);
        return {bits(value) >= sign, (field != 0 ? field : 1) - bias - fraction_bits - shift, mantissa << shift};
    }

    /// The mantissa is not zero; if it is inexact, it has at least two bits more than `precision`.
    static Bits round(Number number) {
        const Bits sign_bit = number.negative ? sign : 0;
        const int zeros = __builtin_clzg(number.mantissa);
        const uint64_t mantissa = number.mantissa << zeros;
        const int field = number.exponent + 63 - zeros + bias;
        if (field > 2 * bias) return sign_bit | infinity;
        const int dropped_bits = 64 - precision + (field < 1 ? 1 - field : 0);
        if (dropped_bits > 64) return sign_bit;
        const uint64_t kept = dropped_bits == 64 ? 0 : mantissa >> dropped_bits;
        const uint64_t dropped = mantissa << (64 - dropped_bits);
        const uint64_t tie = uint64_t{1} << 63;
        const bool up = dropped > tie || (dropped == tie && (kept & 1) != 0);
        // The hidden bit, and a carry out of the mantissa, add to the exponent field.
        return sign_bit | ((static_cast<uint64_t>(field < 1 ? 0 : field - 1) << fraction_bits) + kept + up);
    }
};

using Half = Format<uint16_t, 10>;
using Single = Format<uint32_t, 23>;
using Double = Format<uint64_t, 52>;

template <class Float>
struct FormatOf : Double {};
template <>
struct FormatOf<float> : Single {};

template <class To, class From>
auto convert(auto value) -> decltype(To::round({})) {
    if (From::is_ordinary(value)) return To::round(From::unpack(value));
    const auto sign = From::bits(value) >= From::sign ? To::sign : 0;
    if (From::magnitude(value) == 0) return sign;
    return sign | (From::magnitude(value) == From::infinity ? To::infinity : To::nan);
}

template <class Float>
Float root(Float x) {
    using F = FormatOf<Float>;
    if (x < 0) return __builtin_bit_cast(Float, F::nan);
    if (!F::is_ordinary(x)) return x;
    const Number number = F::unpack(x);
    const int shift = 64 - F::precision - ((number.exponent + F::precision) & 1);  // leaves an even exponent
    constexpr int result_bits = F::precision + 2;
    uint64_t digits = number.mantissa << shift;
    decltype(F::bits(x)) result = 0, rest = 0;
    for (int step = 0; step < result_bits; ++step) {
        rest = rest << 2 | digits >> 62;
        digits <<= 2;
        const auto trial = result << 2 | 1;
        const bool fits = rest >= trial;
        rest -= fits ? trial : 0;
        result = result << 1 | fits;
    }
    const int exponent = (number.exponent - shift + 64) / 2 - result_bits;
    return __builtin_bit_cast(Float, F::round({false, exponent, result | (rest != 0)}));
}

using Wide = unsigned _BitInt(128);

Wide shift_right_sticky(Wide value, int bits) {
    if (bits >= 128) return value != 0;
    const Wide kept = value >> bits;
    return kept | static_cast<Wide>(kept << bits != value);
}

template <class Float>
Float with_sign_of(Float magnitude, Float x) {
    return __builtin_elementwise_copysign(magnitude, x);
}

template <class Float>
Float toward_zero(Float x) {
    using F = FormatOf<Float>;
    const int exponent = static_cast<int>(F::magnitude(x) >> (F::precision - 1)) - F::bias;
    if (exponent >= F::precision - 1) return x;
    const auto fraction = exponent < 0 ? F::sign - 1 : (F::hidden_bit - 1) >> exponent;
    return __builtin_bit_cast(Float, F::bits(x) & ~fraction);
}

template <class Float>
Float downward(Float x) {
    const Float whole = toward_zero(x);
    return whole > x ? whole - 1 : whole;
}

template <class Float>
Float upward(Float x) {
    return -downward(-x);
}

template <class Float>
Float nearest_away(Float x) {
    const Float whole = toward_zero(x);
    return __builtin_elementwise_abs(x - whole) >= Float{0.5} ? whole + with_sign_of(Float{1}, x) : whole;
}

template <class Float>
Float nearest_even(Float x) {
    constexpr auto no_fraction = static_cast<Float>(FormatOf<Float>::hidden_bit);
    const Float magnitude = __builtin_elementwise_abs(x);
    return magnitude < no_fraction ? with_sign_of(magnitude + no_fraction - no_fraction, x) : x;
}

}  // namespace

double divide(double a, double b) {
    if (!Double::is_ordinary(b)) {
        // Multiplying by the reciprocal of a zero, an infinity or a NaN is exact.
        const double reciprocal = b == 0 ? __builtin_inf() : __builtin_isinf(b) ? 0 : b;
        return a * with_sign_of(reciprocal, b);
    }
    if (!Double::is_ordinary(a)) return a * b;
    const Number dividend = Double::unpack(a), divisor = Double::unpack(b);
    constexpr int result_bits = Double::precision + 3;
    uint64_t result = 0, rest = dividend.mantissa;
    for (int step = 0; step < result_bits; ++step) {
        const bool fits = rest >= divisor.mantissa;
        rest = (rest - (fits ? divisor.mantissa : 0)) << 1;
        result = result << 1 | fits;
    }
    const int exponent = dividend.exponent - divisor.exponent - (result_bits - 1);
    return __builtin_bit_cast(double,
                              Double::round({dividend.negative != divisor.negative, exponent, result | (rest != 0)}));
}

double fused_multiply_add(double a, double b, double c) {
    if (!Double::is_ordinary(a) || !Double::is_ordinary(b)) return a * b + c;
    if (!Double::is_finite(c)) return c;
    if (c == 0) return a * b;
    const Number x = Double::unpack(a), y = Double::unpack(b), z = Double::unpack(c);

    // Both terms start near bit 125. Aligning them loses bits only of one that is too small to cancel the other.
    constexpr int product_shift = 20, addend_shift = 73;
    const int product_exponent = x.exponent + y.exponent - product_shift;
    const int addend_exponent = z.exponent - addend_shift;
    const int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
    const Wide product =
        shift_right_sticky(Wide{x.mantissa} * y.mantissa << product_shift, exponent - product_exponent);
    const Wide addend = shift_right_sticky(Wide{z.mantissa} << addend_shift, exponent - addend_exponent);

    const bool product_negative = x.negative != y.negative;
    const Wide distance = product > addend ? product - addend : addend - product;
    const Wide sum = product_negative == z.negative ? product + addend : distance;
    if (sum == 0) return 0;
    const int excess = 64 - __builtin_clzg(static_cast<uint64_t>(sum >> 64), 64);
    return __builtin_bit_cast(double,
                              Double::round({product > addend ? product_negative : z.negative, exponent + excess,
                                             static_cast<uint64_t>(shift_right_sticky(sum, excess))}));
}

float square_root(float x) { return root(x); }
double square_root(double x) { return root(x); }

float widen_half(uint16_t bits) { return __builtin_bit_cast(float, convert<Single, Half>(bits)); }
uint16_t narrow_to_half(float x) { return convert<Half, Single>(x); }
uint16_t narrow_to_half(double x) { return convert<Half, Double>(x); }

extern "C" {
float truncf(float x) { return toward_zero(x); }
double trunc(double x) { return toward_zero(x); }
float floorf(float x) { return downward(x); }
double floor(double x) { return downward(x); }
float ceilf(float x) { return upward(x); }
double ceil(double x) { return upward(x); }
float roundf(float x) { return nearest_away(x); }
double round(double x) { return nearest_away(x); }
float rintf(float x) { return nearest_even(x); }
double rint(double x) { return nearest_even(x); }
float fminf(float a, float b) { return __builtin_fminimum_numf(a, b); }
double fmin(double a, double b) { return __builtin_fminimum_num(a, b); }
float fmaxf(float a, float b) { return __builtin_fmaximum_numf(a, b); }
double fmax(double a, double b) { return __builtin_fmaximum_num(a, b); }
}

}  // namespace cu2cl::dsp
