// The whole maths library in float and double, on ordinary and special values. A result prints as one character:
// n for NaN, I and i for infinities, Z and z for zeros, + and - for a number that is close to the host's, ! for one that is not.
#include <cfloat>
#include <cmath>
#include "support.h"

// X(float form, double form, the host's reference, absolute error allowed in units of the relative one)
#define ONE(X, name) X(name##f(x), name(x), name(x), 0)
#define TWO(X, name) X(name##f(x, y), name(x, y), name(x, y), 0)
#define BESSEL(X, name) X(name##f(x), name(x), name(x), 1000)
// CUDA's own jn and yn are wrong at zero.
#define ORDER(X, name, k) X(name##f(k, x ? x : 6), name(k, x ? x : 6), name(k, x ? x : 6), 1000)
#define FUNCTIONS(X) \
    ONE(X, acos) ONE(X, acosh) ONE(X, asin) ONE(X, asinh) ONE(X, atan) ONE(X, atanh) ONE(X, cbrt) ONE(X, ceil) ONE(X, cos) \
    ONE(X, cosh) ONE(X, cospi) ONE(X, erf) ONE(X, erfc) ONE(X, erfcinv) ONE(X, erfcx) ONE(X, erfinv) ONE(X, exp) ONE(X, exp10) \
    ONE(X, exp2) ONE(X, expm1) ONE(X, fabs) ONE(X, floor) ONE(X, log) ONE(X, log10) ONE(X, log1p) ONE(X, log2) ONE(X, logb) \
    ONE(X, nearbyint) ONE(X, normcdf) ONE(X, normcdfinv) ONE(X, rcbrt) ONE(X, rint) ONE(X, round) ONE(X, rsqrt) ONE(X, sin) \
    ONE(X, sinh) ONE(X, sinpi) ONE(X, sqrt) ONE(X, tan) ONE(X, tanh) ONE(X, tgamma) ONE(X, trunc) X(lgammaf(x), lgamma(x), lgamma(x), 4) \
    TWO(X, atan2) TWO(X, copysign) TWO(X, fdim) TWO(X, fmax) TWO(X, fmin) TWO(X, fmod) TWO(X, hypot) TWO(X, pow) TWO(X, remainder) \
    BESSEL(X, j0) BESSEL(X, j1) BESSEL(X, y0) BESSEL(X, y1) ORDER(X, jn, 3) ORDER(X, yn, 2) \
    X(cyl_bessel_i0f(x), cyl_bessel_i0(x), bessel_i(0, x), 0) X(cyl_bessel_i1f(x), cyl_bessel_i1(x), bessel_i(1, x), 0) \
    X(rhypotf(x, y), rhypot(x, y), 1 / hypot(x, y), 0) X(norm3df(x, y, 2), norm3d(x, y, 2), hypot(hypot(x, y), 2), 0) \
    X(rnorm3df(x, y, 2), rnorm3d(x, y, 2), 1 / hypot(hypot(x, y), 2), 0) X(norm4df(x, y, 3, 4), norm4d(x, y, 3, 4), hypot(hypot(x, y), 5), 0) \
    X(rnorm4df(x, y, 3, 4), rnorm4d(x, y, 3, 4), 1 / hypot(hypot(x, y), 5), 0) \
    X(normf(2, both), norm(2, both), hypot(x, y), 0) X(rnormf(2, both), rnorm(2, both), 1 / hypot(x, y), 0) \
    X(ldexpf(x, -3), ldexp(x, -3), x / 8, 0) X(scalbnf(x, 4), scalbn(x, 4), x * 16, 0) X(scalblnf(x, 2), scalbln(x, 2), x * 4, 0) \
    X(fdividef(x, y), x / y, x / y, 0) X(pow(x, 3), pow(x, 3), x * x * x, 0) X(min(x, y), min(x, y), fmin(x, y), 0) \
    X((sincosf(x, &s, &c), s + 4 * c), (sincos(x, &s, &c), s + 4 * c), sin(x) + 4 * cos(x), 4) \
    X((sincospif(x, &s, &c), s + 4 * c), (sincospi(x, &s, &c), s + 4 * c), sinpi(x) + 4 * cospi(x), 4) \
    X(modff(x, &s), modf(x, &s), modf(x, &s), 0) X((modff(x, &s), s), (modf(x, &s), s), trunc(x), 0) \
    X(frexpf(x, &e), frexp(x, &e), frexp(x, &e), 0) X(remquof(x, y, &e), remquo(x, y, &e), remainder(x, y), 0)
#define FAST(X) X(__sinf(x), sin(x)) X(__cosf(x), cos(x)) X(__tanf(x), tan(x)) X(__expf(x), exp(x)) X(__exp10f(x), exp10(x)) \
    X(__logf(x), log(x)) X(__log2f(x), log2(x)) X(__log10f(x), log10(x)) X(__powf(x, 1.5f), pow(x, 1.5)) X(__fdividef(3, x), 3 / x) \
    X((__sincosf(x, &s, &c), s - c), sin(x) - cos(x))

const int n = 20;
#define SINGLE(f, d, reference, slack) *out = f, out += n;
#define DOUBLE(f, d, reference, slack) *out = d, out += n;
#define QUICK(f, reference) *out = f, out += n;

__global__ void in_float(const double *in, double *out, long long *exact) {
    float x = in[threadIdx.x], y = in[(threadIdx.x * 7 + 3) % n], s, c, both[2] = {x, y};
    int e = 0;
    out += threadIdx.x, exact += threadIdx.x;
    FUNCTIONS(SINGLE)
    exact[0] = isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x) + 16 * isnan(nanf(""));
    exact[n] = ilogbf(x);
    exact[2 * n] = isfinite(x) ? lrintf(x) + 1000 * llroundf(x) + 1000000 * (frexpf(x, &e), e) : 0;
    exact[3 * n] = isnan(x) || isnan(y) ? 0 : __float_as_int(nextafterf(x, y));
    x = 0.1f + threadIdx.x * 0.0625f;
    FAST(QUICK)
}

__global__ void in_double(const double *in, double *out, long long *exact) {
    double x = in[threadIdx.x], y = in[(threadIdx.x * 7 + 3) % n], s, c, both[2] = {x, y};
    int e = 0;
    out += threadIdx.x, exact += threadIdx.x;
    FUNCTIONS(DOUBLE)
    exact[0] = isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x) + 16 * isnan(nan(""));
    exact[n] = ilogb(x);
    exact[2 * n] = isfinite(x) ? llrint(x) + 1000 * lround(x) + 1000000 * (remquo(x, 0.75, &e), e % 8) : 0;
    exact[3 * n] = sizeof(sqrt(e)) + 10 * sizeof(sqrt(1.0f)) + 100 * sizeof(pow(1.0f, 2.0)) + 1000 * sizeof(fmax(1.0f, 2)) +
                   10000 * sizeof(abs(1.0f)) + 100000 * sizeof(rsqrt(1.0f));
}

static double bessel_i(int order, double x) {
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; k < 90; k++) sum += term *= x * x / (4.0 * k * (k + order));
    return sum;
}

static char verdict(double got, double wanted, double relative, double absolute) {
    if (got != got) return 'n';
    if (std::isinf(got)) return got > 0 ? 'I' : 'i';
    if (got == 0) return std::signbit(got) ? 'z' : 'Z';
    return fabs(got - wanted) <= relative * fabs(wanted) + absolute ? got > 0 ? '+' : '-' : '!';
}

#define COMPARE(f, d, reference, slack) \
    for (int t = 0; t < n; t++) { \
        double x = in[t], y = in[(t * 7 + 3) % n], wanted = reference; \
        (void)y; \
        line[t] = verdict(singles[row * n + t], wanted, 4e-6, 4e-6 * fmin(slack, 4)); \
        line[n + 1 + t] = verdict(doubles[row * n + t], wanted, 4e-14, 4e-14 * slack); \
    } \
    printf("%s %s\n", line, #f), row++;
#define COMPARE_FAST(f, reference) \
    for (int t = 0; t < n; t++) { \
        double x = 0.1f + t * 0.0625f; \
        line[t] = verdict(singles[row * n + t], reference, 1e-3, 1e-3); \
    } \
    printf("%.*s %s\n", n, line, #f), row++;

int main() {
    std::vector<double> in = {0.0, -0.0, 0x1p-20, 0.125, -0.3125, 0.5, 0.75, -0.96875, 1, -1, 1.5, 2, -2.5, 3, 4.25, -7, 8.625,
                              INFINITY, -INFINITY, NAN};
    double *d_in = upload(in), *out = device_zeros<double>(100 * n), s;
    long long *exact = device_zeros<long long>(8 * n);
    in_float<<<1, n>>>(d_in, out, exact);
    std::vector<double> singles = download(out, 100 * n);
    in_double<<<1, n>>>(d_in, out, exact + 4 * n);
    std::vector<double> doubles = download(out, 100 * n);
    char line[2 * n + 2] = {};
    line[n] = ' ';
    int row = 0, e;
    FUNCTIONS(COMPARE)
    FAST(COMPARE_FAST)
    for (int k = 0; k < 8; k++) list(k < 4 ? "float" : "double", exact + k * n, k == 7 ? 1 : n);
    return finish();
}
