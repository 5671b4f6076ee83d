//@ cu2cl_ptx_quick_$M M=rcp,ex2
float cu2cl_ptx_quick_$M(float x) {
    asm("$M.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

//@ cu2cl_nvidia_erfc_float
// The driver's own takes twice as long as CUDA's. The polynomial is a minimax fit to (1 + 2a) exp(a^2) erfc(a) - 1.
float cu2cl_nvidia_erfc_float(float x) {
    float a = fabs(x) > 10.1f ? 10.1f : fabs(x), inverse = cu2cl_ptx_quick_rcp(a + 2), q = (a - 2) * inverse;
    q = fma(inverse, fma(q, -a, fma(q + 1, -2.0f, a)), q);
    float p = 3.13319179e-05f;
    p = fma(p, q, -0.000354172254f);
    p = fma(p, q, -0.00125262479f);
    p = fma(p, q, 0.00126237457f);
    p = fma(p, q, 0.00863398332f);
    p = fma(p, q, -0.00804061908f);
    p = fma(p, q, -0.0542031229f);
    p = fma(p, q, 0.164052591f);
    p = fma(p, q, -0.166031659f);
    p = fma(p, q, -0.092763871f);
    p = fma(p, q, 0.276978403f);
    inverse = cu2cl_ptx_quick_rcp(fma(a, 2.0f, 1.0f));
    float scaled = fma(p, inverse, inverse);
    scaled = fma(inverse, fma(scaled + scaled, -a, 1.0f) + (p - scaled), scaled);
    // The square's rounding error would be magnified a hundred times.
    float square = cu2cl_ptx_mul_rn_float(a, a), falloff = exp(-square);
    float tail = fma(scaled, falloff, scaled * falloff * fma(-a, a, square));
    return x < 0 ? 2 - tail : fabs(x) > 10.1f ? 0 : tail;
}

//@ cu2cl_nvidia_atan_float
// The driver's own takes twice as long as CUDA's. The polynomial is a minimax fit.
float cu2cl_nvidia_atan_float(float x) {
    float t = fabs(x) > 1 ? cu2cl_ptx_quick_rcp(fabs(x)) : fabs(x), s = t * t;
    float p = 0.00291973399f;
    p = fma(p, s, -0.0163641628f);
    p = fma(p, s, 0.0432058834f);
    p = fma(p, s, -0.0755172446f);
    p = fma(p, s, 0.106657855f);
    p = fma(p, s, -0.142110035f);
    p = fma(p, s, 0.199937671f);
    p = fma(p, s, -0.333331525f);
    float angle = fma(p * s, t, t);
    return copysign(fabs(x) > 1 ? M_PI_2_F - angle : angle, x);
}

//@ cu2cl_nvidia_tanh_float
// The driver's own takes a third longer than CUDA's. The polynomial is a minimax fit.
float cu2cl_nvidia_tanh_float(float x) {
    float a = fabs(x), s = x * x;
    float p = -0.00560296141f;
    p = fma(p, s, 0.0205506906f);
    p = fma(p, s, -0.0537137128f);
    p = fma(p, s, 0.133311465f);
    p = fma(p, s, -0.333332717f);
    float far = fma(cu2cl_ptx_quick_rcp(cu2cl_ptx_quick_ex2(a * 2.88539008f) + 1), -2.0f, 1.0f);
    return copysign(a < 0.64f ? fma(p * s, a, a) : far, x);
}

//@ cu2cl_nvidia_huge_angle +doubles
__attribute__((noinline)) double2 cu2cl_nvidia_huge_angle(double x) { return (double2)(sin(x), cos(x)); }

//@ cu2cl_sine_near_zero_$M M=fma,mad +doubles
// Minimax fits up to pi/4.
double cu2cl_sine_near_zero_$M(double x) {
    double s = x * x;
    double p = 1.5895665464401026e-10;
    p = $M(p, s, -2.5050738344776628e-08);
    p = $M(p, s, 2.755731356260199e-06);
    p = $M(p, s, -0.00019841269829419804);
    p = $M(p, s, 0.008333333333321894);
    p = $M(p, s, -0.1666666666666663);
    return $M(p * s, x, x);
}

//@ cu2cl_cosine_near_zero_$M M=fma,mad +doubles
double cu2cl_cosine_near_zero_$M(double x) {
    double s = x * x;
    double p = -1.135878780231955e-11;
    p = $M(p, s, 2.0875706491275096e-09);
    p = $M(p, s, -2.7557314226891897e-07);
    p = $M(p, s, 2.4801587289037397e-05);
    p = $M(p, s, -0.0013888888888873385);
    p = $M(p, s, 0.041666666666666595);
    p = $M(p, s, -0.5);
    return $M(p, s, 1.0);
}

//@ cu2cl_nvidia_circle +doubles
// The sine and the cosine. The driver's own take half as long again as CUDA's.
double2 cu2cl_nvidia_circle(double x) {
    if (fabs(x) > 1e9) return cu2cl_nvidia_huge_angle(x);
    // Adding 1.5 * 2^52 leaves the nearest number of quarter turns in the low bits. pi/2 is taken in three parts.
    double shifted = fma(x, M_2_PI, 0x1.8p52), turns = shifted - 0x1.8p52;
    double rest = fma(-turns, 0x1.921fb54442d18p+0, x);
    rest = fma(-turns, 0x1.1a62633145c07p-54, rest);
    rest = fma(-turns, -0x1.f1976b7ed8fbcp-110, rest);
    double sine = x == 0 ? x : cu2cl_sine_near_zero_fma(rest), cosine = cu2cl_cosine_near_zero_fma(rest);
    int quarter = as_int2(shifted).x;
    double2 point = quarter & 1 ? (double2)(cosine, -sine) : (double2)(sine, cosine);
    return quarter & 2 ? -point : point;
}

//@ cu2cl_nvidia_sincos_$S S=private,global,local +doubles
double cu2cl_nvidia_sincos_$S(double x, __$S double* cosine) {
    double2 point = cu2cl_nvidia_circle(x);
    *cosine = point.y;
    return point.x;
}
