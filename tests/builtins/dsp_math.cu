// The maths functions of the DSP forms against the host's, which computes in long double.
//   dsp_math COUNT   tries that many arguments of each kind, and prints each function's worst error beside its bound
//   dsp_math         runs each function once on 4,096 ordinary arguments, for counting packets
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include "../conformance/core/support.h"

typedef long double Exact;
const Exact pi = 3.14159265358979323846264338327950288L;

// Exact at the whole numbers, where a product with pi is not.
Exact sine_pi(Exact x) {
    const Exact r = std::remainder(x, 2.0L);
    return r == std::trunc(r) ? 0 * x : std::sin(pi * (std::fabs(r) > 0.5L ? std::copysign(1.0L, r) - r : r));
}
Exact cosine_pi(Exact x) { return sine_pi(0.5L - std::fabs(std::remainder(x, 2.0L))) + 0; }
Exact saturated(Exact whole) { return whole != whole ? 0 : std::fmax(-0x1p31L, std::fmin(whole, 0x1p31L - 1)) + 0; }

// Name, type, the device's expression, the host's, the ordinary range of x, and the bound in units of the last place.
// A bound of 0.5 asks for the correctly rounded result. Those of the intrinsics are CUDA's, with `slack` as an absolute one.
#define FUNCTIONS(X) \
    X(copy, float, x, x, -1, 1, 0, 0) \
    X(divide, float, x / y, (float)x / (float)y, -9, 9, 0.5, 0) \
    X(sqrt, float, sqrtf(x), std::sqrt((float)x), 0, 99, 0.5, 0) \
    X(rsqrt, float, rsqrtf(x), 1 / std::sqrt(x), 0, 99, 2, 0) \
    X(hypot, float, hypotf(x, y), std::hypot(x, y), -9, 9, 2, 0) \
    X(sin, float, sinf(x), std::sin(x), -9, 9, 2.5, 0) \
    X(cos, float, cosf(x), std::cos(x), -9, 9, 2.5, 0) \
    X(sincos, float, (sincosf(x, &s, &c), y < 0 ? s : c), y < 0 ? std::sin(x) : std::cos(x), -9, 9, 2.5, 0) \
    X(sincospi, float, (sincospif(x, &s, &c), y < 0 ? s : c), y < 0 ? sine_pi(x) : cosine_pi(x), -9, 9, 2.5, 0) \
    X(tan, float, tanf(x), std::tan(x), -9, 9, 4, 0) \
    X(atan, float, atanf(x), std::atan(x), -9, 9, 2.5, 0) \
    X(atan2, float, atan2f(x, y), std::atan2(x, y), -9, 9, 3, 0) \
    X(exp, float, expf(x), std::exp(x), -80, 80, 1, 0) \
    X(exp2, float, exp2f(x), std::exp2(x), -120, 120, 1, 0) \
    X(exp10, float, exp10f(x), std::pow(10.0L, x), -30, 30, 1, 0) \
    X(log, float, logf(x), std::log(x), 0, 3, 1.5, 0) \
    X(log2, float, log2f(x), std::log2(x), 0, 3, 1.5, 0) \
    X(log10, float, log10f(x), std::log10(x), 0, 3, 2.5, 0) \
    X(pow, float, powf(x, y), std::pow(x, y), 0, 9, 2.5, 0) \
    X(tanh, float, tanhf(x), std::tanh(x), -3, 3, 2, 0) \
    X(floor, float, floorf(x), std::floor(x), -9, 9, 0, 0) \
    X(ceil, float, ceilf(x), std::ceil(x), -9, 9, 0, 0) \
    X(trunc, float, truncf(x), std::trunc(x), -9, 9, 0, 0) \
    X(round, float, roundf(x), std::round(x), -9, 9, 0, 0) \
    X(rint, float, rintf(x), std::rint(x), -9, 9, 0, 0) \
    X(to_int, float, (int)x, saturated(std::trunc(x)), -99, 99, 0, 0) \
    X(to_nearest_int, float, __float2int_rn(x), saturated(std::rint(x)), -99, 99, 0, 0) \
    X(fast_divide, float, __fdividef(x, y), std::fabs(y) < FLT_MIN || std::fabs(y) > 0x1p126 ? got : x / y, -9, 9, 2, 0) \
    X(fast_sin, float, __sinf(x), std::sin(x), -3, 3, 0, 3.5e-7 * (1 + std::fabs(x) / pi) / 2 + 1e-7) \
    X(fast_cos, float, __cosf(x), std::cos(x), -3, 3, 0, 3.5e-7 * (1 + std::fabs(x) / pi) / 2 + 1e-7) \
    X(fast_sincos, float, (__sincosf(x, &s, &c), y < 0 ? s : c), y < 0 ? std::sin(x) : std::cos(x), -3, 3, 0, \
      3.5e-7 * (1 + std::fabs(x) / pi) / 2 + 1e-7) \
    X(fast_exp, float, __expf(x), std::exp(x), -80, 80, 2 + std::fabs(1.173 * x), 0) \
    X(fast_exp10, float, __exp10f(x), std::pow(10.0L, x), -30, 30, 2 + std::fabs(2.97 * x), 0) \
    X(fast_log, float, __logf(x), std::log(x), 0, 3, 3, x >= 0.5 && x <= 2 ? 3.5e-7 : 0) \
    X(fast_log2, float, __log2f(x), std::log2(x), 0, 3, 2, x >= 0.5 && x <= 2 ? 2.3e-7 : 0) \
    X(fast_log10, float, __log10f(x), std::log10(x), 0, 3, 3, x >= 0.5 && x <= 2 ? 5.9e-8 : 0) \
    X(fast_pow, float, __powf(x, y), std::exp2(y * std::log2(x)), 0, 9, 2 + 3 * std::fabs(y) * (1 + std::fabs(std::log2(x))), 0) \
    X(double_copy, double, x, x, -1, 1, 0, 0) \
    X(double_divide, double, x / y, (double)x / (double)y, -9, 9, 0.5, 0) \
    X(double_sqrt, double, sqrt(x), std::sqrt((double)x), 0, 99, 0.5, 0) \
    X(double_sin, double, sin(x), std::sin(x), -9, 9, 2, 0) \
    X(double_cos, double, cos(x), std::cos(x), -9, 9, 2, 0) \
    X(double_sincos, double, (sincos(x, &s, &c), y < 0 ? s : c), y < 0 ? std::sin(x) : std::cos(x), -9, 9, 2, 0) \
    X(double_atan2, double, atan2(x, y), std::atan2(x, y), -9, 9, 2, 0) \
    X(double_exp, double, exp(x), std::exp(x), -700, 700, 1, 0) \
    X(double_log, double, log(x), std::log(x), 0, 3, 1, 0) \
    X(double_pow, double, pow(x, y), std::pow(x, y), 0, 9, 2, 0)

#define KERNEL(name, T, call, ...) \
    __global__ void of_##name(T* out, const T* xs, const T* ys) { \
        const int i = blockIdx.x * blockDim.x + threadIdx.x; \
        T x = xs[i], y = ys[i], s, c; \
        out[i] = call; \
    }
FUNCTIONS(KERNEL)

const int block = 256;

template <class T> struct Arguments {
    std::vector<T> x, y;

    void add(double first, double second) { x.push_back((T)first), y.push_back((T)second); }

    Arguments(double low, double high, int count) {
        std::mt19937_64 random(1);
        const auto between = [&](double a, double b) { return a + (b - a) * std::ldexp((double)(random() >> 11), -53); };
        const auto any_bits = [&] {
            const unsigned long long bits = random();
            T value;
            std::memcpy(&value, &bits, sizeof value);
            return value;
        };
        for (int i = 0; i < (count ? count : 4096); i++) add(between(low, high), between(-9, 9));
        if (count == 0) return;
        for (int i = 0; i < count; i++) {
            add(any_bits(), any_bits());
            add(std::ldexp(between(-1, 1), (int)between(-12, 20)), std::ldexp(between(-1, 1), (int)between(-12, 9)));
            // Where a reduction cancels most, a logarithm is magnified most, and a result is exact.
            add((double)(std::rint(std::ldexp(between(-1, 1), i % 17)) * pi / 2), between(-1, 1));
            add(between(0.7, 1.4), between(-140, 140));
            add(std::rint(between(-300, 300)) / 2, std::rint(between(-20, 20)));
        }
        typedef std::numeric_limits<T> Limits;
        const double edges[] = {0, Limits::denorm_min(), Limits::min(), 0x1p-100, 0x1.fffffep-2, 0.5, 0.55, 0.97, 1, 2, 3,
                                9.1, 37.5, 38.5, 45, 87, 88.7, 103.9, 125, 127.999, 128, 149, 150.5, 700, 709.7, 745, 1023.5, 0x1p15, 0x1p16, 0x1p17,
                                0x1.fffffep22, 0x1.000002p23, 0x1p31, 0x1p127, Limits::max(), INFINITY, NAN};
        for (const double a : edges) {
            for (const double b : edges) add(a, b), add(-a, b), add(a, -b), add(-a, -b);
        }
        while (x.size() % block != 0) add(1, 1);
    }
};

// As a fraction of what is allowed. A wrong NaN or infinity, or a wrong sign of an exact zero, is never within it.
template <class T> double excess(T got, Exact exact, Exact bound, Exact slack) {
    const T nearest = (T)exact;
    if (std::isnan(got) || std::isnan(nearest)) return std::isnan(got) == std::isnan(nearest) ? 0 : INFINITY;
    if (got == nearest) return std::signbit(got) == std::signbit(nearest) ? 0 : INFINITY;
    if (bound <= 0.5L && slack == 0) return INFINITY;
    typedef std::numeric_limits<T> Limits;
    const Exact top = std::ldexp(1.0L, Limits::max_exponent);
    const auto finite = [&](Exact value) { return std::fmax(-top, std::fmin(value, top)); };
    const int exponent = std::max(std::ilogb(std::fmin(std::fabs(exact), Limits::max())), Limits::min_exponent - 1);
    const Exact allowed = std::fmax(std::ldexp(bound, exponent + 1 - Limits::digits), slack);
    return std::isinf(exact) ? INFINITY : (double)(std::fabs(finite(got) - finite(exact)) / allowed);
}

int main(int argc, char** argv) {
    const int count = argc > 1 ? std::atoi(argv[1]) : 0;
    bool is_within = true;
#define CHECK(name, T, call, exact, low, high, bound, slack) \
    { \
        const Arguments<T> in(low, high, count); \
        T *xs = upload(in.x), *ys = upload(in.y), *out = device_zeros<T>(in.x.size()); \
        of_##name<<<in.x.size() / block, block>>>(out, xs, ys); \
        const std::vector<T> results = download(out, in.x.size()); \
        cudaFree(xs), cudaFree(ys), cudaFree(out); \
        double worst = 0; \
        size_t at = 0; \
        for (size_t i = 0; i < results.size(); i++) { \
            const Exact x = in.x[i], y = in.y[i], got = results[i]; \
            const double error = excess(results[i], exact, bound, slack); \
            if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error, at = i; \
        } \
        if (count) printf("%s: %.2f of its bound, at %a, %a: %a\n", #name, worst, in.x[at], in.y[at], results[at]); \
        is_within &= worst <= 1; \
    }
    FUNCTIONS(CHECK)
    return finish() || !is_within;
}
