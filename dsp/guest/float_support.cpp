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
        const uint64_t fraction = bits(value) & (hidden_bit - 1);
        if (field != 0) [[likely]]
            return {bits(value) >= sign, field - bias - fraction_bits, fraction | hidden_bit};
        const int shift = __builtin_clzg(fraction) - (64 - precision);
        return {bits(value) >= sign, 1 - bias - fraction_bits - shift, fraction << shift};
    }

    /// The mantissa is not zero; if it is inexact, it has at least two bits more than `precision`.
    static Bits round(Number number) {
        const Bits sign_bit = number.negative ? sign : 0;
        const int zeros = __builtin_clzg(number.mantissa);
        const uint64_t mantissa = number.mantissa << zeros;
        const int field = number.exponent + 63 - zeros + bias;
        if (field >= 1 && field <= 2 * bias) [[likely]] {
            // With room for a carry. Just under half a unit, and the last bit that is kept, round to nearest even.
            constexpr int extra = 63 - precision;
            const uint64_t halved = mantissa >> 1 | (mantissa & 1);
            const uint64_t kept = (halved + (uint64_t{1} << (extra - 1)) - 1 + (halved >> extra & 1)) >> extra;
            // The hidden bit, and a carry out of the mantissa, add to the exponent field.
            return sign_bit | ((static_cast<uint64_t>(field - 1) << fraction_bits) + kept);
        }
        if (field > 0) return sign_bit | infinity;
        const int dropped_bits = 64 - precision + 1 - field;
        if (dropped_bits > 64) return sign_bit;
        const uint64_t kept = dropped_bits == 64 ? 0 : mantissa >> dropped_bits;
        const uint64_t dropped = mantissa << (64 - dropped_bits);
        const uint64_t tie = uint64_t{1} << 63;
        const bool up = dropped > tie || (dropped == tie && (kept & 1) != 0);
        return sign_bit | (kept + up);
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

/// Correctly rounded, from 2^-100 to 2^127. Halving the bits of a float halves its exponent, a fit makes that estimate
/// good to 15 bits, and two of Newton's steps follow.
float root_in_range(float x) {
    const float rough = __builtin_bit_cast(float, 0x5f200000 - (Single::bits(x) >> 1)), t = x * rough * rough;
    const float inverse = rough * __builtin_fmaf(__builtin_fmaf(0.66315323f, t, -1.7609288f), t, 2.102355f);
    const float slope = 0.5f * inverse, first = x * inverse, error = __builtin_fmaf(-first, slope, 0.5f);
    const float second = __builtin_fmaf(__builtin_fmaf(-first, first, x), slope, first);
    return __builtin_fmaf(__builtin_fmaf(-second, second, x), __builtin_fmaf(slope, error, slope), second);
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
    // Long division in three digits. `inverse` is a little below 2^84 / divisor, so a digit may be one too small.
    constexpr int digit_bits = 19;
    const auto top = static_cast<uint32_t>(divisor.mantissa >> 29) + 1;
    const auto inverse = static_cast<uint32_t>(0x1.fffffcp54f / static_cast<float>(top));
    uint64_t result = 0, rest = dividend.mantissa;
    for (int step = 0; step < 3; ++step) {
        const auto digit =
            static_cast<uint32_t>(uint64_t{static_cast<uint32_t>(rest >> 22)} * inverse >> (62 - digit_bits));
        rest = (rest << digit_bits) - digit * divisor.mantissa;
        result = (result << digit_bits) + digit;
    }
    if (rest >= divisor.mantissa) {
        rest -= divisor.mantissa;
        ++result;
    }
    const int exponent = dividend.exponent - divisor.exponent - 3 * digit_bits;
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

float square_root(float x) {
    if (x >= 0x1p-100f && x < 0x1p127f) [[likely]]
        return root_in_range(x);
    if (x < 0) return __builtin_bit_cast(float, Single::nan);
    if (!Single::is_ordinary(x)) return x;
    return x < 1 ? root_in_range(x * 0x1p64f) * 0x1p-32f : root_in_range(x * 0.25f) * 2;
}

double square_root(double x) {
    if (x < 0) return __builtin_bit_cast(double, Double::nan);
    if (!Double::is_ordinary(x)) return x;
    const Number number = Double::unpack(x);
    const int shift = number.exponent & 1;
    // The root of a float gives 27 bits, nearly, and each step 14 more. What overflows in `square` cancels in the rest.
    constexpr int digit_bits = 14;
    uint64_t square = number.mantissa << shift;
    const float first = root_in_range(static_cast<float>(square));
    float slope = 0x1p13f / first;
    uint64_t result = static_cast<uint32_t>(first);
    const auto rest = [&] { return static_cast<int64_t>(square - result * result); };
    for (int step = 0; step < 2; ++step) {
        const auto digit = static_cast<int32_t>(static_cast<float>(rest()) * slope);
        result = (result << digit_bits) + digit;
        square <<= 2 * digit_bits;
        slope *= 0x1p-14f;
    }
    while (rest() < 0) --result;
    while (static_cast<uint64_t>(rest()) > 2 * result) ++result;
    const int exponent = (number.exponent - shift) / 2 - 2 * digit_bits;
    return __builtin_bit_cast(double, Double::round({false, exponent, result | (rest() != 0)}));
}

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
