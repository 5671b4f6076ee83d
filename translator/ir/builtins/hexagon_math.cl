//@ cu2cl_hexagon_sqrt
// Correctly rounded: the second of Newton's steps starts within one unit of the last place.
CU2CL_INLINE float cu2cl_hexagon_sqrt(float x) {
    float2 roots = cu2cl_rough_roots(x);
    float root = fma(fma(-roots.x, roots.x, x), roots.y, roots.x);
    float slope = fma(fma(-roots.x, roots.y, 0.5f), roots.y, roots.y);
    root = fma(fma(-root, root, x), slope, root);
    if (CU2CL_RARELY(cu2cl_is_outside(x, 0x1p-100f, 0x1p127f))) root = x == 0 ? x : sqrt(x);
    return root;
}

//@ cu2cl_hexagon_rsqrt
CU2CL_INLINE float cu2cl_hexagon_rsqrt(float x) {
    float slope = cu2cl_rough_roots(x).y, inverse = slope + slope;
    float result = fma(fma(-x * slope, inverse, 0.5f), inverse, inverse);
    if (CU2CL_RARELY(cu2cl_is_outside(x, 0x1p-100f, 0x1p127f))) result = rsqrt(x);
    return result;
}

//@ cu2cl_hexagon_hypot
CU2CL_INLINE float cu2cl_hexagon_hypot(float x, float y) {
    float square = fma(x, x, y * y), result = cu2cl_normal_sqrt(square);
    if (CU2CL_RARELY(cu2cl_is_outside(square, 0x1p-100f, 0x1p127f))) result = x == 0 && y == 0 ? 0 : hypot(x, y);
    return result;
}

//@ cu2cl_hexagon_abs
CU2CL_INLINE float cu2cl_hexagon_abs(float2 z) { return cu2cl_hexagon_hypot(z.x, z.y); }

//@ cu2cl_hexagon_circle
// The sine and the cosine. pi / 64 is taken in three parts.
CU2CL_INLINE float2 cu2cl_hexagon_circle(float x) {
    float steps = fma(x, 64 / M_PI_F, CU2CL_ROUNDER), whole = steps - CU2CL_ROUNDER;
    float rough = fma(whole, -2.3593092e-9f, fma(whole, -0.049087383f, x));
    float2 point = cu2cl_rotate(as_uint(steps), fma(whole, -1.6844695e-16f, rough), rough);
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 0x1p16f))) point = (float2)(sin(x), cos(x));
    return point;
}

//@ cu2cl_hexagon_circle_pi
// The sine and the cosine of pi x.
CU2CL_INLINE float2 cu2cl_hexagon_circle_pi(float x) {
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 0x1p15f))) x = fmod(x, 2.0f);
    float steps = x + CU2CL_ROUNDER / 64, rest = (x - (steps - CU2CL_ROUNDER / 64)) * M_PI_F;
    float2 point = cu2cl_rotate(as_uint(steps), rest, rest);
    return (float2)(cu2cl_is_beyond(point.x, 0) ? point.x : 0 * x, point.y + 0.0f);
}

//@ cu2cl_hexagon_sincospi_$S_$R S=private,global,local R=private,global,local
CU2CL_INLINE void cu2cl_hexagon_sincospi_$S_$R(float x, __$S float* sine, __$R float* cosine) {
    float2 point = cu2cl_hexagon_circle_pi(x);
    *sine = point.x;
    *cosine = point.y;
}

//@ cu2cl_hexagon_atan2
// The nearest axis, and a minimax fit to the angle from there.
CU2CL_INLINE float cu2cl_hexagon_atan2(float y, float x) {
    bool is_steep = cu2cl_is_beyond(y, x);
    uint magnitude = is_steep ? as_uint(M_PI_2_F) : as_int(x) >> 31 & as_uint(M_PI_F);
    float axis = as_float(magnitude | (as_uint(y) & 0x80000000));
    float t = (is_steep ? -x : y) / (is_steep ? y : x), s = t * t, s2 = s * s;
    float low = fma(fma(0.10665756f, s, -0.14211f), s2, fma(0.19993767f, s, -0.33333153f));
    float high = fma(fma(0.002919276f, s, -0.016362673f), s2, fma(0.043204032f, s, -0.07551616f));
    float angle = fma(fma(fma(high, s2 * s2, low), s, 1.0f), t, axis);
    if (CU2CL_RARELY(isnan(t))) angle = x == 0 && y == 0 ? axis : atan2(y, x);
    return angle;
}

//@ cu2cl_hexagon_exp
CU2CL_INLINE float cu2cl_hexagon_exp(float x) {
    float steps = fma(x, M_LOG2E_F, CU2CL_ROUNDER / 64), exponent = steps - CU2CL_ROUNDER / 64;
    float rough = fma(exponent, -M_LN2_F, x);
    float result = cu2cl_scale(as_uint(steps), fma(exponent, 1.9046542e-9f, rough), fma(rough, 0.5f, 1.0000037f));
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 87))) result = x < -104 ? 0 : exp(x);
    return result;
}

//@ cu2cl_hexagon_exp10
CU2CL_INLINE float cu2cl_hexagon_exp10(float x) {
    float steps = fma(x, 3.321928f, CU2CL_ROUNDER / 64), exponent = steps - CU2CL_ROUNDER / 64;
    float rough = fma(exponent, -0.30103f, x);
    float result = cu2cl_scale(as_uint(steps), fma(exponent, 1.4320989e-8f, rough), fma(rough, 2.6509557f, 2.3025935f));
    if (CU2CL_RARELY(cu2cl_is_beyond(x, 37.5f))) result = x < -46 ? 0 : exp10(x);
    return result;
}

//@ cu2cl_hexagon_log
CU2CL_INLINE float cu2cl_hexagon_log(float x) {
    float4 parts = cu2cl_split_log(x);
    float r = fma(parts.z, parts.w, -1.0f), curve = fma(fma(-0.25002265f, r, 0.3333558f), r, -0.5f);
    float result = fma(parts.x, M_LN2_F, fma(curve, r * r, fma(parts.y, M_LN2_F, r)));
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX))) result = x == 0 ? -INFINITY : log(x);
    return result;
}

//@ cu2cl_hexagon_log2_parts
// For a positive, normal x: two terms whose sum is within 2^-30 of log2(x), and a rough sum that is known sooner.
CU2CL_INLINE float3 cu2cl_hexagon_log2_parts(float x) {
    float4 parts = cu2cl_split_log(x);
    float r = fma(parts.z, parts.w, -1.0f), curve = fma(fma(-0.36077797f, r, 0.481221f), r, -0.7213475f);
    return (float3)(parts.x, fma(r, M_LOG2E_F, fma(curve, r * r, parts.y)),
                    fma(fma(r, -0.7213475f, M_LOG2E_F), r, parts.x + parts.y));
}

//@ cu2cl_hexagon_log2
CU2CL_INLINE float cu2cl_hexagon_log2(float x) {
    float3 parts = cu2cl_hexagon_log2_parts(x);
    float result = parts.x + parts.y;
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX))) result = x == 0 ? -INFINITY : log2(x);
    return result;
}

//@ cu2cl_hexagon_log10
CU2CL_INLINE float cu2cl_hexagon_log10(float x) {
    float3 parts = cu2cl_hexagon_log2_parts(x);
    float result = fma(parts.x, 0.30103f, fma(parts.y, 0.30103f, parts.x * -1.4320989e-8f));
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX))) result = x == 0 ? -INFINITY : log10(x);
    return result;
}

//@ cu2cl_hexagon_normal_pow
// The power and its binary logarithm, if x and the power are positive and normal. y magnifies the logarithm's error.
CU2CL_INLINE float2 cu2cl_hexagon_normal_pow(float x, float y) {
    float3 parts = cu2cl_hexagon_log2_parts(x);
    float steps = fma(y, parts.z, CU2CL_ROUNDER / 64), minus_exponent = CU2CL_ROUNDER / 64 - steps;
    float rest = fma(y, parts.y, fma(y, parts.x, minus_exponent));
    return (float2)(cu2cl_scale(as_uint(steps), rest, fma(rest, 0.24022666f, 0.69314975f)), -minus_exponent);
}

//@ cu2cl_hexagon_rare_pow
float cu2cl_hexagon_rare_pow(float x, float y) {
    if (as_uint(x) == 0 && y > 0) return 0;
    if (cu2cl_is_outside(fabs(x), FLT_MIN, FLT_MAX) || cu2cl_is_beyond(y, 128) || (x < 0 && y != (int)y)) return pow(x, y);
    float2 power = cu2cl_hexagon_normal_pow(fabs(x), y);
    if (power.y > 125 || (power.y < -125 && power.y > -151)) return pow(x, y);
    float magnitude = power.y < -125 ? 0 : power.x;
    return x < 0 && ((int)y & 1) ? -magnitude : magnitude;
}

//@ cu2cl_hexagon_pow
CU2CL_INLINE float cu2cl_hexagon_pow(float x, float y) {
    float2 power = cu2cl_hexagon_normal_pow(x, y);
    // The compiler often knows y, and a small one keeps every power in range.
    bool may_leave_range = cu2cl_is_beyond(y, 0.97f) & cu2cl_is_beyond(power.y, 125);
    if (CU2CL_RARELY(cu2cl_is_outside(x, FLT_MIN, FLT_MAX) | cu2cl_is_beyond(y, 128) | may_leave_range))
        power.x = cu2cl_hexagon_rare_pow(x, y);
    return power.x;
}

//@ CU2CL_WHOLE
// `whole` with the sign of x; or x, if it is too large to have a fraction. `whole` may then be undefined.
#define CU2CL_WHOLE(x, whole) \
    (cu2cl_is_beyond(x, 0x1.fffffep22f) ? x : as_float(as_uint((float)(whole)) | (as_uint(x) & 0x80000000)))

//@ cu2cl_hexagon_trunc
CU2CL_INLINE float cu2cl_hexagon_trunc(float x) { return CU2CL_WHOLE(x, (int)x); }

//@ cu2cl_hexagon_rint
CU2CL_INLINE float cu2cl_hexagon_rint(float x) { return CU2CL_WHOLE(x, fabs(x) + 0x1p23f - 0x1p23f); }

//@ cu2cl_hexagon_round
// Adding one half would round the float below it up.
CU2CL_INLINE float cu2cl_hexagon_round(float x) { return CU2CL_WHOLE(x, (int)(fabs(x) + 0x1.fffffep-2f)); }

//@ cu2cl_hexagon_floor
// The bits of a negative float with a fraction are above those of its whole part.
CU2CL_INLINE float cu2cl_hexagon_floor(float x) {
    return CU2CL_WHOLE(x, (int)x - (as_uint(x) > (as_uint((float)(int)x) | 0x80000000)));
}

//@ cu2cl_hexagon_ceil
CU2CL_INLINE float cu2cl_hexagon_ceil(float x) {
    return CU2CL_WHOLE(x, (int)x + (as_int(x) > (as_int((float)(int)x) & 0x7fffffff)));
}

//@ cu2cl_hexagon_to_int
// convert_int_sat, without a comparison of floats.
CU2CL_INLINE int cu2cl_hexagon_to_int(float x) {
    int limit = cu2cl_is_beyond(x, INFINITY) ? 0 : as_int(x) >> 31 ^ INT_MAX;
    return cu2cl_is_beyond(x, 0x1.fffffep30f) ? limit : (int)x;
}
