// Prints the bits of every maths function's results: a line for each function and type, a word for each input.
#include <cfloat>
#include <cmath>
#include "../conformance/core/support.h"

#define ONE(X, name) X(name, name##f(x), name(x))
#define TWO(X, name) X(name, name##f(x, y), name(x, y))
// CUDA's own jn and yn are wrong at zero. Far from it, only its error bounds for j and y are absolute.
#define BESSEL(X, name) X(name, name##f(near), name(near))
#define ORDER(X, name) X(name, name##f(3, near ? near : 6), name(3, near ? near : 6))
#define FUNCTIONS(X) \
    ONE(X, acos) ONE(X, acosh) ONE(X, asin) ONE(X, asinh) ONE(X, atan) ONE(X, atanh) ONE(X, cbrt) ONE(X, ceil) ONE(X, cos) \
    ONE(X, cosh) ONE(X, cospi) ONE(X, erf) ONE(X, erfc) ONE(X, erfcinv) ONE(X, erfcx) ONE(X, erfinv) ONE(X, exp) ONE(X, exp10) \
    ONE(X, exp2) ONE(X, expm1) ONE(X, fabs) ONE(X, floor) ONE(X, log) ONE(X, log10) ONE(X, log1p) ONE(X, log2) ONE(X, logb) \
    ONE(X, nearbyint) ONE(X, normcdf) ONE(X, normcdfinv) ONE(X, rcbrt) ONE(X, rint) ONE(X, round) ONE(X, rsqrt) ONE(X, sin) \
    ONE(X, sinh) ONE(X, sinpi) ONE(X, sqrt) ONE(X, tan) ONE(X, tanh) ONE(X, tgamma) ONE(X, trunc) ONE(X, lgamma) \
    ONE(X, cyl_bessel_i0) ONE(X, cyl_bessel_i1) BESSEL(X, j0) BESSEL(X, j1) BESSEL(X, y0) BESSEL(X, y1) ORDER(X, jn) ORDER(X, yn) \
    TWO(X, atan2) TWO(X, copysign) TWO(X, fdim) TWO(X, fmax) TWO(X, fmin) TWO(X, fmod) TWO(X, hypot) TWO(X, pow) \
    TWO(X, remainder) TWO(X, nextafter) TWO(X, rhypot) TWO(X, fdivide) X(fma, fmaf(x, y, 3), fma(x, y, 3.0)) \
    X(norm3d, norm3df(x, y, 2), norm3d(x, y, 2)) X(rnorm3d, rnorm3df(x, y, 2), rnorm3d(x, y, 2)) \
    X(norm4d, norm4df(x, y, 3, 4), norm4d(x, y, 3, 4)) X(rnorm4d, rnorm4df(x, y, 3, 4), rnorm4d(x, y, 3, 4)) \
    X(norm, normf(2, both), norm(2, both)) X(rnorm, rnormf(2, both), rnorm(2, both)) \
    X(ldexp, ldexpf(x, -3), ldexp(x, -3)) X(scalbn, scalbnf(x, 4), scalbn(x, 4)) X(scalbln, scalblnf(x, 2), scalbln(x, 2)) \
    X(sincos, (sincosf(x, &s, &c), s), (sincos(x, &s, &c), c)) X(sincospi, (sincospif(x, &s, &c), c), (sincospi(x, &s, &c), s)) \
    X(modf, modff(x, &s), modf(x, &s)) X(frexp, frexpf(x, &e), frexp(x, &e)) X(remquo, remquof(x, y, &e), remquo(x, y, &e))
#define QUICK(X, name) X(name, name(x), 0)
#define INTRINSICS(X) \
    QUICK(X, __sinf) QUICK(X, __cosf) QUICK(X, __tanf) QUICK(X, __tanhf) QUICK(X, __expf) QUICK(X, __exp10f) QUICK(X, __logf) \
    QUICK(X, __log2f) QUICK(X, __log10f) QUICK(X, __saturatef) QUICK(X, __frsqrt_rn) X(__powf, __powf(x, 1.5f), 0) \
    X(__fdividef, __fdividef(3, x), 0) X(__sincosf, (__sincosf(x, &s, &c), s), 0)

const int n = 48;
#define INPUTS(T) \
    T x = in[threadIdx.x], y = in[(threadIdx.x * 7 + 3) % n], near = isfinite(x) ? fmod(x, (T)8) : x, s, c, both[2] = {x, y}; \
    int e; \
    out += threadIdx.x;
#define SINGLE(name, f, d) *out = f, out += n;
#define DOUBLE(name, f, d) *out = d, out += n;

__global__ void in_float(const float *in, float *out) {
    INPUTS(float)
    FUNCTIONS(SINGLE)
    // CUDA states the errors of these only for small arguments.
    x = 0.03f + threadIdx.x * 0.03f;
    INTRINSICS(SINGLE)
}

__global__ void in_double(const double *in, double *out) {
    INPUTS(double)
    FUNCTIONS(DOUBLE)
}

template <class T> std::vector<T> inputs(T smallest, T least_normal, T largest) {
    std::vector<T> in = {0.0, -0.0, 1, -1, 0.5, -0.5, 2, -3, 2.5, INFINITY, -INFINITY, NAN, smallest, -least_normal, least_normal / 3, largest, -largest,
                         (T)0.9999999, (T)-0.99999, (T)1.0000002, (T)1e-10, (T)-3e-5, (T)3.14159265358979, (T)1.5707963, (T)88.5, (T)-87.2, (T)1e6, (T)-123456.789};
    while (in.size() < n) in.push_back((rnd(2000001) - 1000000) / (T)(in.size() % 2 ? 999983 : 99991));
    return in;
}

template <class T> void print(const char *name, const char *type, const T *&values) {
    printf("%s %s", name, type);
    for (int i = 0; i < n; i++) {
        unsigned long long bits = 0;
        memcpy(&bits, values++, sizeof(T));
        printf(" %llx", bits);
    }
    printf("\n");
}

int main() {
    float *singles = device_zeros<float>(128 * n);
    double *doubles = device_zeros<double>(128 * n);
    in_float<<<1, n>>>(upload(inputs(FLT_TRUE_MIN, FLT_MIN, FLT_MAX)), singles);
    in_double<<<1, n>>>(upload(inputs(DBL_TRUE_MIN, DBL_MIN, DBL_MAX)), doubles);
    std::vector<float> all_singles = download(singles, 128 * n);
    std::vector<double> all_doubles = download(doubles, 128 * n);
    const float *f = all_singles.data();
    const double *d = all_doubles.data();
#define PRINT_SINGLE(name, ...) print(#name, "float", f);
#define PRINT_BOTH(name, ...) print(#name, "float", f), print(#name, "double", d);
    FUNCTIONS(PRINT_BOTH)
    INTRINSICS(PRINT_SINGLE)
    return finish();
}
