// Where libclc misses OpenCL's accuracy: it flushes some subnormal floats, which the processor and CUDA both keep, and
// it gets a few extreme cases wrong. Each correction leaves all other arguments to libclc. Included by builtins.cl.

// The compiler resolves a name with this prefix in libclc.
#define FROM_LIBCLC(mangled_name) __asm__("libclc." #mangled_name)
float libclc_exp(float) FROM_LIBCLC(_Z3expf);
float libclc_exp2(float) FROM_LIBCLC(_Z4exp2f);
float libclc_erfc(float) FROM_LIBCLC(_Z4erfcf);
float libclc_fmod(float, float) FROM_LIBCLC(_Z4fmodff);
float libclc_remainder(float, float) FROM_LIBCLC(_Z9remainderff);
float libclc_remquo(float, float, int*) FROM_LIBCLC(_Z6remquoffPi);
float libclc_lgamma(float) FROM_LIBCLC(_Z6lgammaf);
double libclc_ldexp(double, int) FROM_LIBCLC(_Z5ldexpdi);
double libclc_pow(double, double) FROM_LIBCLC(_Z3powdd);
double libclc_powr(double, double) FROM_LIBCLC(_Z4powrdd);
double libclc_tgamma(double) FROM_LIBCLC(_Z6tgammad);

// Declaring one overload hides Clang's others.
BUILTIN double exp(double);
BUILTIN double exp2(double);
BUILTIN double erfc(double);
BUILTIN double fmod(double, double);
BUILTIN double remainder(double, double);
BUILTIN double remquo(double, double, int*);

BUILTIN float exp(float x) { return x < -87 && x > -105 ? exp((double)x) : libclc_exp(x); }
BUILTIN float exp2(float x) { return x < -126 && x > -151 ? libclc_exp2(x + 64) * 0x1p-64f : libclc_exp2(x); }
BUILTIN float erfc(float x) { return x > 9 ? erfc((double)x) : libclc_erfc(x); }

static bool may_leave_subnormal(float x, float y) { return fabs(x) < 0x1p-100f || fabs(y) < 0x1p-100f; }

BUILTIN float fmod(float x, float y) { return may_leave_subnormal(x, y) ? fmod((double)x, (double)y) : libclc_fmod(x, y); }
BUILTIN float remainder(float x, float y) {
    return may_leave_subnormal(x, y) ? remainder((double)x, (double)y) : libclc_remainder(x, y);
}
static float corrected_remquo(float x, float y, int* quotient) {
    return may_leave_subnormal(x, y) ? remquo((double)x, (double)y, quotient) : libclc_remquo(x, y, quotient);
}

BUILTIN double ldexp(double x, int exponent) { return isfinite(x) ? libclc_ldexp(x, clamp(exponent, -2200, 2200)) : x; }
BUILTIN float ldexp(float x, int exponent) { return x * as_double((long)(1023 + clamp(exponent, -300, 300)) << 52); }

// From here on, every exponent is even and takes every base but 1 out of range.
static double limit_exponent(double y) { return isfinite(y) ? clamp(y, -0x1p70, 0x1p70) : y; }

BUILTIN double pow(double x, double y) { return libclc_pow(x, limit_exponent(y)); }
BUILTIN double powr(double x, double y) { return libclc_powr(x, limit_exponent(y)); }

// libclc takes exp(lgamma(x)), which is accurate only where the logarithm is small: so step x into [1, 2].
BUILTIN double tgamma(double x) {
    if (x == 0) return 1 / x;
    if (x < 0 && x == floor(x)) return NAN;
    if (x < -200) return fmod(floor(x), 2.0) == 0 ? 0.0 : -0.0;
    if (!(x < 172)) return x * INFINITY;
    const double scale = x < -100 ? 0x1p-500 : 1;  // keeps the divisor finite
    double factor = scale, divisor = scale;
    while (x > 2) factor *= --x;
    while (x < 1) divisor *= x++;
    return libclc_tgamma(x) / divisor * factor;
}
BUILTIN float tgamma(float x) { return tgamma((double)x); }

// libclc loses the sign of zero here.
#define ODD(name, mangled_name)                             \
    double libclc_##name(double) FROM_LIBCLC(mangled_name); \
    BUILTIN double name(double x) { return x == 0 ? x : libclc_##name(x); }
ODD(sin, _Z3sind)
ODD(tan, _Z3tand)
ODD(asin, _Z4asind)
ODD(atan, _Z4atand)
ODD(erf, _Z3erfd)
ODD(expm1, _Z5expm1d)

BUILTIN float lgamma(float x) { return isinf(x) ? INFINITY : libclc_lgamma(x); }

// libclc saturates when one factor is zero and the other negative.
BUILTIN long mad_sat(long x, long y, long z) {
    const ulong product = (ulong)x * y, low = product + z;
    const long high = mul_hi(x, y) + (z >> 63) + (low < product);
    return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}

// The vector versions, lane by lane.

#define LANES(T, n, call)                                  \
    {                                                      \
        T##n result;                                       \
        for (int i = 0; i < n; ++i) result[i] = call;      \
        return result;                                     \
    }
#define UNARY(n, T, name) BUILTIN T##n name(T##n x) LANES(T, n, name(x[i]))
#define BINARY(n, T, name, U) BUILTIN T##n name(T##n x, U##n y) LANES(T, n, name(x[i], y[i]))
#define SCALED(n, T) BINARY(n, T, ldexp, int) BUILTIN T##n ldexp(T##n x, int exponent) LANES(T, n, ldexp(x[i], exponent))
#define TERNARY(n, T, name) BUILTIN T##n name(T##n x, T##n y, T##n z) LANES(T, n, name(x[i], y[i], z[i]))
EACH_VECTOR(TERNARY, long, mad_sat)
EACH_VECTOR(UNARY, float, exp)
EACH_VECTOR(UNARY, float, exp2)
EACH_VECTOR(UNARY, float, erfc)
EACH_VECTOR(UNARY, float, lgamma)
EACH_VECTOR(UNARY, double, sin)
EACH_VECTOR(UNARY, double, tan)
EACH_VECTOR(UNARY, double, asin)
EACH_VECTOR(UNARY, double, atan)
EACH_VECTOR(UNARY, double, erf)
EACH_VECTOR(UNARY, double, expm1)
EACH_VECTOR(UNARY, float, tgamma)
EACH_VECTOR(UNARY, double, tgamma)
EACH_VECTOR(BINARY, float, fmod, float)
EACH_VECTOR(BINARY, float, remainder, float)
EACH_VECTOR(BINARY, double, pow, double)
EACH_VECTOR(BINARY, double, powr, double)
EACH_VECTOR(SCALED, float)
EACH_VECTOR(SCALED, double)

#define REMQUO(n, space)                                                    \
    BUILTIN float##n remquo(float##n x, float##n y, space int##n* out) {    \
        float##n result;                                                    \
        for (int i = 0, quotient; i < vec_step(x); ++i) {                   \
            ((float*)&result)[i] = corrected_remquo(((float*)&x)[i], ((float*)&y)[i], &quotient); \
            ((space int*)out)[i] = quotient;                                \
        }                                                                   \
        return result;                                                      \
    }
EACH_WIDTH(REMQUO, __global)
EACH_WIDTH(REMQUO, __local)
EACH_WIDTH(REMQUO, __private)

// libclc's would not use the corrected sine.
#define SINCOS(n, space)                                         \
    BUILTIN double##n sincos(double##n x, space double##n* out) { \
        *out = cos(x);                                           \
        return sin(x);                                           \
    }
EACH_WIDTH(SINCOS, __global)
EACH_WIDTH(SINCOS, __local)
EACH_WIDTH(SINCOS, __private)

// Saturating conversions of floating-point numbers, where libclc does not always turn NaN into 0.

#define SATURATE_LANES(n, T, F, mode) \
    BUILTIN T##n convert_##T##n##_sat##mode(F##n x) LANES(T, n, convert_##T##_sat##mode(x[i]))
#define SATURATE(T, F, mode, rounded, least, most)                       \
    BUILTIN T convert_##T##_sat##mode(F x) {                             \
        x = rounded;                                                     \
        return isnan(x) ? 0 : x <= (F)least ? least : x >= (F)most ? most : (T)x; \
    }                                                                    \
    EACH_VECTOR(SATURATE_LANES, T, F, mode)
#define SATURATE_FROM(F, T, ...)                                                     \
    SATURATE(T, F, , x, __VA_ARGS__) SATURATE(T, F, _rtz, x, __VA_ARGS__)            \
    SATURATE(T, F, _rte, rint(x), __VA_ARGS__) SATURATE(T, F, _rtp, ceil(x), __VA_ARGS__) \
    SATURATE(T, F, _rtn, floor(x), __VA_ARGS__)
#define SATURATE_TO(...) SATURATE_FROM(float, __VA_ARGS__) SATURATE_FROM(double, __VA_ARGS__)
SATURATE_TO(char, CHAR_MIN, CHAR_MAX)
SATURATE_TO(uchar, 0, UCHAR_MAX)
SATURATE_TO(short, SHRT_MIN, SHRT_MAX)
SATURATE_TO(ushort, 0, USHRT_MAX)
SATURATE_TO(int, INT_MIN, INT_MAX)
SATURATE_TO(uint, 0, UINT_MAX)
SATURATE_TO(long, LONG_MIN, LONG_MAX)
SATURATE_TO(ulong, 0, ULONG_MAX)
