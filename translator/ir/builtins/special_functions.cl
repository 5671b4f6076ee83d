//@ cu2cl_sinpi_$T T=float,double
// PoCL gives zeros the wrong sign, here and in cospi.
$T cu2cl_sinpi_$T($T x) { return x == trunc(x) ? 0 * x : sinpi(x); }

//@ cu2cl_cospi_$T T=float,double
$T cu2cl_cospi_$T($T x) { return cospi(x) + 0.0$F; }

//@ cu2cl_sincospi_$T_$S_$R T=float,double S=private,global,local R=private,global,local
void cu2cl_sincospi_$T_$S_$R($T x, __$S $T* sine, __$R $T* cosine) {
    *sine = cu2cl_sinpi_$T(x);
    *cosine = cu2cl_cospi_$T(x);
}

//@ cu2cl_ilogb_$T T=float,double
int cu2cl_ilogb_$T($T x) { return isnan(x) || x == 0 ? INT_MIN : isinf(x) ? INT_MAX : (int)logb(x); }

//@ cu2cl_rcbrt_$T T=float,double
$T cu2cl_rcbrt_$T($T x) { return 1 / cbrt(x); }

//@ cu2cl_scaled_norm_$T T=float,double
// The length of v is the result times 2 to the power of *exponent.
$T cu2cl_scaled_norm_$T($T4 v, int* exponent) {
    *exponent = 0;
    if (any(isinf(v))) return INFINITY;
    v = fabs(v);
    frexp(fmax(fmax(v.x, v.y), fmax(v.z, v.w)), exponent);
    v = ($T4)(ldexp(v.x, -*exponent), ldexp(v.y, -*exponent), ldexp(v.z, -*exponent), ldexp(v.w, -*exponent));
    return sqrt(fma(v.x, v.x, fma(v.y, v.y, fma(v.z, v.z, v.w * v.w))));
}

//@ cu2cl_norm4d_$T T=float,double
$T cu2cl_norm4d_$T($T a, $T b, $T c, $T d) {
    int exponent;
    $T scaled = cu2cl_scaled_norm_$T(($T4)(a, b, c, d), &exponent);
    return ldexp(scaled, exponent);
}

//@ cu2cl_rnorm4d_$T T=float,double
$T cu2cl_rnorm4d_$T($T a, $T b, $T c, $T d) {
    int exponent;
    $T scaled = cu2cl_scaled_norm_$T(($T4)(a, b, c, d), &exponent);
    return ldexp(1 / scaled, -exponent);
}

//@ cu2cl_norm_$T_$S T=float,double S=private,global,local,constant +loop
$T cu2cl_norm_$T_$S(int count, __$S const $T* values) {
    $T largest = 0, sum = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
    if (isinf(largest)) return largest;
    int exponent;
    frexp(largest, &exponent);
    for (int i = 0; i < count; i++) sum = fma(ldexp(values[i], -exponent), ldexp(values[i], -exponent), sum);
    return ldexp(sqrt(sum), exponent);
}

//@ cu2cl_erfcx_$T T=float,double +loop
$T cu2cl_erfcx_$T($T x) {
    if (x < 4) {
        // exp magnifies the rounding error of x * x, so that error is put back.
        $T square = x * x, scaled = exp(square) * erfc(x);
        return isinf(scaled) ? scaled : fma(scaled, fma(x, x, -square), scaled);
    }
    $T fraction = x;
    for (int k = 4 * sizeof(x); k > 0; k--) fraction = x + 0.5$F * k / fraction;
    return 0.56418958354775628695$F / fraction;
}

//@ cu2cl_erfc_tail_inverse_$T T=float,double +loop
// Solves erfc(x) = y for y <= 1/2, by Newton's method on the logarithm, which stays in range for any y.
$T cu2cl_erfc_tail_inverse_$T($T y) {
    if (y <= 0) return y == 0 ? INFINITY : NAN;
    $T target = log(y), x = sqrt(-target - 0.5$F * log(1 - 3 * target) + 0.1$F);
    for (int i = 0; i < 5; i++) {
        $T scaled = cu2cl_erfcx_$T(x);
        x += (log(scaled) - fma(x, x, target)) * scaled * 0.88622692545275801365$F;
    }
    return x;
}

//@ cu2cl_erfinv_$T T=float,double +loop
$T cu2cl_erfinv_$T($T y) {
    if (!(fabs(y) < 0.5$F)) return copysign(cu2cl_erfc_tail_inverse_$T(1 - fabs(y)), y);
    $T x = 0.88622692545275801365$F * y;
    if (fabs(y) < 1e-9$F) return x;
    for (int i = 0; i < 4; i++) x -= (erf(x) - y) * exp(x * x) * 0.88622692545275801365$F;
    return x;
}

//@ cu2cl_erfcinv_$T T=float,double
$T cu2cl_erfcinv_$T($T y) { return y <= 0.5$F ? cu2cl_erfc_tail_inverse_$T(y) : cu2cl_erfinv_$T(1 - y); }

//@ cu2cl_normcdf_$T T=float,double
$T cu2cl_normcdf_$T($T x) {
    if (!(x < -1)) return 0.5$F * erfc(-0.70710678118654752440$F * x);
    if (x < -40) return 0;
    $T square = x * x, tail = 0.5$F * cu2cl_erfcx_$T(-0.70710678118654752440$F * x);
    return fma(tail, -0.5$F * fma(x, x, -square), tail) * exp(-0.5$F * square);
}

//@ cu2cl_normcdfinv_$T T=float,double
$T cu2cl_normcdfinv_$T($T p) { return 0 - 1.41421356237309504880$F * cu2cl_erfcinv_$T(2 * p); }

//@ cu2cl_bessel_far +loop +doubles
// J and Y of order 0 or 1 for x > 25, by Hankel's expansion.
double2 cu2cl_bessel_far(int order, double x) {
    double p = 1, q = 0, term = 1;
    for (int k = 1; k <= 24; k++) {
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k * x);
        if (k % 2) q += k % 4 == 1 ? term : -term;
        else p += k % 4 == 0 ? term : -term;
    }
    double sum = sin(x) + cos(x), difference = sin(x) - cos(x);
    double c = order ? difference : sum, s = order ? -sum : difference;
    return (double2)(p * c - q * s, p * s + q * c) * (0.5 * M_2_SQRTPI / sqrt(x));
}

//@ cu2cl_bessel_near +loop +doubles
// J of the given order, Y0 and Y1, by Miller's downward recurrence and Neumann's series.
double4 cu2cl_bessel_near(int order, double x) {
    double larger = fmax(x, (double)order);
    double above = 0, j = 1e-200, wanted = 0, total = 0, sum0 = 0, sum1 = 0;
    for (int k = 2 * (int)(larger / 2 + 4 * sqrt(larger) + 12); k > 0; k--) {
        int m = k / 2;
        double alternating = m % 2 ? -j : j;
        if (k == order) wanted = j;
        if (k % 2 == 0) total += 2 * j, sum0 += alternating / m;
        else if (m > 0) sum1 += alternating * k / (m * (m + 1.0));
        double below = 2 * k / x * j - above, scale = fabs(below) > 1e100 ? 1e-100 : 1;
        above = j * scale, j = below * scale, wanted *= scale, total *= scale, sum0 *= scale, sum1 *= scale;
    }
    double logarithm = log(x / 2) + 0.57721566490153286061;
    double y0 = logarithm * j - 2 * sum0, y1 = (logarithm - 1) * above - j / x - sum1;
    return (double4)(order ? wanted : j, M_2_PI * y0, M_2_PI * y1, 0) / (total + j);
}

//@ cu2cl_bessel_upward +loop +doubles
double cu2cl_bessel_upward(int order, double x, double order0, double order1) {
    for (int k = 1; k < order && !isinf(order1); k++) {
        double next = 2 * k / x * order1 - order0;
        order0 = order1, order1 = next;
    }
    return order ? order1 : order0;
}

//@ cu2cl_bessel_j +doubles
double cu2cl_bessel_j(int order, double x) {
    if (order < 0 || isnan(x)) return NAN;
    if (isinf(x)) return order == 1 ? 1 / x : 0;
    double a = fabs(x), j;
    if (a < 1e-9) j = pown(a / 2, order) / tgamma(order + 1.0);
    else if (a <= 25 || a <= order) j = cu2cl_bessel_near(order, a).x;
    else j = cu2cl_bessel_upward(order, a, cu2cl_bessel_far(0, a).x, cu2cl_bessel_far(1, a).x);
    return order % 2 && signbit(x) ? -j : j;
}

//@ cu2cl_bessel_y +doubles
double cu2cl_bessel_y(int order, double x) {
    if (order < 0 || !(x >= 0)) return NAN;
    if (isinf(x)) return 0;
    double2 first;
    if (x < 1e-9) first = M_2_PI * (double2)(log(x) - 0.11593151565841244881, -1 / fabs(x));
    else if (x <= 25) first = cu2cl_bessel_near(0, x).yz;
    else first = (double2)(cu2cl_bessel_far(0, x).y, cu2cl_bessel_far(1, x).y);
    return cu2cl_bessel_upward(order, x, first.x, first.y);
}

//@ cu2cl_bessel_i +loop +doubles
// Order 0 or 1: the power series, or for large x the asymptotic one.
double cu2cl_bessel_i(int order, double x) {
    double a = fabs(x), term = 1, sum = 1;
    if (a <= 25) {
        for (int k = 1; k <= 50; k++) sum += term *= a * a / (4.0 * k * (k + order));
        return order ? sum * x / 2 : sum;
    }
    for (int k = 1; k <= 24; k++) sum += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8.0 * k * a);
    double result = a > 1000 ? INFINITY : exp(a / 2) * (sum / sqrt(2 * M_PI * a)) * exp(a / 2);
    return order ? copysign(result, x) : result;
}

//@ cu2cl_tgamma_$T T=float,double
// Some drivers lose the sign of a result that underflows.
$T cu2cl_tgamma_$T($T x) {
    $T gamma = tgamma(x);
    return gamma == 0 ? as_$T(($U)(fmod(floor(x), 2) != 0) << (8 * sizeof(x) - 1)) : gamma;
}
