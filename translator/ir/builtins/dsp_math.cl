//@ CU2CL_INLINE
#define CU2CL_INLINE __attribute__((always_inline))

//@ CU2CL_RARELY
// Each function computes first and corrects afterwards, so that its test shares packets with its arithmetic.
#define CU2CL_RARELY(condition) __builtin_expect(condition, 0)

//@ CU2CL_ROUNDER
// Added to a float below 2^22, it rounds that to a whole number, which the low bits of the sum then hold.
#define CU2CL_ROUNDER 0x1.8p23f

//@ cu2cl_is_beyond
// Whether |x| > limit, or is NaN. Integers compare in fewer instructions.
CU2CL_INLINE bool cu2cl_is_beyond(float x, float limit) { return as_uint(x) << 1 > as_uint(limit) << 1; }

//@ cu2cl_is_outside
// Whether x is not from low to high, for positive limits.
CU2CL_INLINE bool cu2cl_is_outside(float x, float low, float high) {
    return as_uint(x) - as_uint(low) > as_uint(high) - as_uint(low);
}

//@ cu2cl_rough_roots
// The square root and half its reciprocal, to 15 bits. Halving the bits of a float halves its exponent.
CU2CL_INLINE float2 cu2cl_rough_roots(float x) {
    float inverse = as_float(0x5f200000 - (as_uint(x) >> 1)), root = x * inverse;
    float correction = mad(mad(0.66315323f * inverse, root, -1.7609288f), root * inverse, 2.102355f);
    return (float2)(root, as_float(0x5ea00000 - (as_uint(x) >> 1))) * correction;
}

//@ cu2cl_rotate
// The sine and the cosine of `rest` past a number of steps of pi / 64. `rough` is nearly `rest`, and known sooner.
CU2CL_INLINE float2 cu2cl_rotate(uint steps, float rest, float rough) {
    float sine = cu2cl_sines[steps & 127], cosine = cu2cl_sines[(steps & 127) + 32], bend = rough * -0.49998f;
    return (float2)(mad(mad(mad(cosine * 0.33333334f, rough, sine), bend, cosine), rest, sine),
                    mad(-mad(mad(sine * 0.33333334f, rough, -cosine), bend, sine), rest, cosine));
}

//@ cu2cl_scale
// 2^(steps / 64) (1 + rest * slope), unless that is subnormal or infinite. Only the low 15 bits of `steps` count.
CU2CL_INLINE float cu2cl_scale(uint steps, float rest, float slope) {
    float power = as_float(as_uint(cu2cl_powers[steps & 63][0]) + (steps >> 6 << 23));
    return mad(power, mad(rest, slope, cu2cl_powers[steps & 63][1]), power);
}

//@ cu2cl_split_log
// For a positive, normal x: log2(x) = result.x + result.y + log2(result.z * result.w), whose product is near 1.
CU2CL_INLINE float4 cu2cl_split_log(float x) {
    uint offset = as_uint(x) - as_uint(0x1.6ap-1f), i = offset >> 17 & 63;
    return (float4)((as_int(offset) >> 23) + cu2cl_logarithms[i][0], cu2cl_logarithms[i][1],
                    as_float(as_uint(x) - (offset & 0xff800000)), cu2cl_reciprocals[i]);
}

//@ cu2cl_normal_exp2
CU2CL_INLINE float cu2cl_normal_exp2(float x) {
    float steps = x + CU2CL_ROUNDER / 64, rest = x - (steps - CU2CL_ROUNDER / 64);
    return cu2cl_scale(as_uint(steps), rest, mad(rest, 0.24022666f, 0.69314975f));
}

//@ cu2cl_normal_exp
CU2CL_INLINE float cu2cl_normal_exp(float x) {
    float steps = mad(x, M_LOG2E_F, CU2CL_ROUNDER / 64), rest = mad(steps - CU2CL_ROUNDER / 64, -M_LN2_F, x);
    return cu2cl_scale(as_uint(steps), rest, mad(rest, 0.5f, 1.0000037f));
}

//@ cu2cl_normal_log2
CU2CL_INLINE float cu2cl_normal_log2(float x) {
    float4 parts = cu2cl_split_log(x);
    float r = mad(parts.z, parts.w, -1.0f);
    return mad(mad(mad(0.48107988f, r, -0.72138774f), r, M_LOG2E_F), r, parts.x + parts.y);
}

//@ cu2cl_quick_exp2
CU2CL_INLINE float cu2cl_quick_exp2(float x) {
    float result = cu2cl_normal_exp2(x);
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 125))) result = x < -151 ? 0 : exp2(x);
    return result;
}

//@ cu2cl_quick_exp
CU2CL_INLINE float cu2cl_quick_exp(float x) {
    float result = cu2cl_normal_exp(x);
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 87))) result = x < -104 ? 0 : exp(x);
    return result;
}

//@ cu2cl_quick_log2
CU2CL_INLINE float cu2cl_quick_log2(float x) {
    float result = cu2cl_normal_log2(x);
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX))) result = x == 0 ? -INFINITY : log2(x);
    return result;
}

//@ cu2cl_quick_pow
CU2CL_INLINE float cu2cl_quick_pow(float x, float y) {
    float exponent = y * cu2cl_normal_log2(x), result = cu2cl_normal_exp2(exponent);
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX) | cu2cl_is_beyond(exponent, 125)))
        result = cu2cl_quick_exp2(y * cu2cl_quick_log2(x));
    return result;
}

//@ cu2cl_quick_circle
// The sine and the cosine, with an error that grows with the angle.
CU2CL_INLINE float2 cu2cl_quick_circle(float x) {
    float steps = mad(x, 64 / M_PI_F, CU2CL_ROUNDER), rest = mad(steps - CU2CL_ROUNDER, -M_PI_F / 64, x);
    float2 point = cu2cl_rotate(as_uint(steps), rest, rest);
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 0x1p17f))) point = (float2)(sin(x), cos(x));
    return point;
}

//@ cu2cl_$M_sincos_$S M=quick,hexagon S=private,global,local
CU2CL_INLINE float cu2cl_$M_sincos_$S(float x, __$S float* cosine) {
    float2 point = cu2cl_$M_circle(x);
    *cosine = point.y;
    return point.x;
}

//@ cu2cl_$M_tan M=quick,hexagon
CU2CL_INLINE float cu2cl_$M_tan(float x) {
    float2 point = cu2cl_$M_circle(x);
    return point.x / point.y;
}

//@ cu2cl_quick_tanh
CU2CL_INLINE float cu2cl_quick_tanh(float x) {
    float a = fabs(x), s = x * x;
    if (!cu2cl_is_beyond(x, 0.55f)) {
        float odd = mad(mad(0.016460357f, s, -0.052685183f), s * s, mad(0.13320963f, s, -0.3333296f));
        return copysign(mad(odd, a * s, a), x);
    }
    if (cu2cl_is_beyond(x, 9.1f)) return isnan(x) ? x : copysign(1.0f, x);
    return copysign(1 - 2 / (cu2cl_normal_exp(a + a) + 1), x);
}

//@ cu2cl_normal_sqrt
CU2CL_INLINE float cu2cl_normal_sqrt(float x) {
    float2 roots = cu2cl_rough_roots(x);
    return mad(mad(-roots.x, roots.x, x), roots.y, roots.x);
}

//@ cu2cl_quick_sqrt
CU2CL_INLINE float cu2cl_quick_sqrt(float x) {
    float result = cu2cl_normal_sqrt(x);
    if (CU2CL_RARELY(cu2cl_is_outside(x, 0x1p-100f, 0x1p127f))) result = x == 0 ? x : sqrt(x);
    return result;
}
