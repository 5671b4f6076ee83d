// Arithmetic and the built-in library, against the host's processor and C library, and against PoCL.
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "fixture.hpp"

namespace {

template <class T>
struct Operands {
    std::vector<T> x, y, z;

    void add(T a, T b, T c) {
        x.push_back(a);
        y.push_back(b);
        z.push_back(c);
    }
};

/// Every pair of edge cases, then random numbers: of any size, of moderate size, and such that x * y + z cancels.
template <class Float>
Operands<Float> float_operands(size_t random_count) {
    using Limits = std::numeric_limits<Float>;
    using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
    std::vector<Float> edges = {0,
                                0.5,
                                1,
                                1.5,
                                2.5,
                                3,
                                1 + Limits::epsilon(),
                                1 / Limits::epsilon() - Float{0.5},
                                Limits::min(),
                                Limits::denorm_min(),
                                Limits::min() / 3,
                                Limits::max(),
                                Limits::infinity()};
    for (const Float edge : std::vector(edges)) edges.push_back(-edge);
    edges.push_back(Limits::quiet_NaN());
    std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
    Operands<Float> operands;
    for (const Float x : edges) {
        for (const Float y : edges) operands.add(x, y, edges[random() % edges.size()]);
    }
    const auto any = [&] {
        const auto value = std::bit_cast<Float>(static_cast<Bits>(random()));
        return std::isnan(value) ? Float{1} : value;
    };
    const auto within = [&](Float limit) { return std::uniform_real_distribution<Float>(-limit, limit)(random); };
    for (size_t index = 0; index < random_count; ++index) {
        operands.add(any(), any(), any());
        operands.add(within(1), within(4), within(1e-9F));
        operands.add(within(Limits::min() * 8), within(2), within(Limits::min()));
        const Float x = within(120), y = within(30);
        operands.add(x, y, -x * y);
    }
    return operands;
}

/// Evaluates each expression of `x`, `y` and `z` on each triple. The result is indexed [expression * count + triple].
template <class T>
std::vector<T> evaluate(const Device& device, const std::string& type, const std::vector<std::string>& expressions,
                        const Operands<T>& operands) {
    std::string source = "typedef " + type + " T;" + R"(
        kernel void k(global T* out, global T* xs, global T* ys, global T* zs) {
            size_t i = get_global_id(0), n = get_global_size(0);
            T x = xs[i], y = ys[i], z = zs[i], t, spare[8] = {0};
            int e;
    )";
    for (const std::string& expression : expressions) source += "out[i] = " + expression + "; out += n;\n";
    const cl::Buffer out = device.zeros<T>(expressions.size() * operands.x.size());
    device.launch(device.kernel(source + "}"), operands.x.size(), 1, out, device.buffer(operands.x),
                  device.buffer(operands.y), device.buffer(operands.z));
    return device.read<T>(out);
}

template <class Float>
struct Function {
    std::string expression;
    int ulps;  // OpenCL's limit; 0 demands the same bits
    long double (*reference)(Float x, Float y, Float z);
};

template <class Float>
bool is_close(Float actual, long double exact, int ulps) {
    const auto rounded = static_cast<Float>(exact);
    if (std::isnan(rounded) || std::isnan(actual)) return std::isnan(rounded) && std::isnan(actual);
    if (ulps == 0) return actual == rounded && std::signbit(actual) == std::signbit(rounded);
    if (std::isinf(rounded)) return actual == rounded;
    using Limits = std::numeric_limits<Float>;
    const int exponent = std::max(std::ilogb(rounded), Limits::min_exponent - 1);
    return std::abs(actual - exact) <= std::ldexp(static_cast<long double>(ulps), exponent - Limits::digits + 1);
}

template <class Float>
void check(const Device& dsp, const std::vector<Function<Float>>& functions, size_t random_count) {
    const Operands<Float> operands = float_operands<Float>(random_count);
    std::vector<std::string> expressions;
    expressions.reserve(functions.size());
    for (const auto& function : functions) expressions.push_back(function.expression);
    const std::vector<Float> results = evaluate(dsp, sizeof(Float) == 4 ? "float" : "double", expressions, operands);
    const Float* result = results.data();
    for (const auto& function : functions) {
        int failures = 0;
        for (size_t index = 0; index < operands.x.size(); ++index, ++result) {
            const Float x = operands.x[index], y = operands.y[index], z = operands.z[index];
            const long double exact = function.reference(x, y, z);
            if (is_close(*result, exact, function.ulps) || ++failures > 3) continue;
            ADD_FAILURE() << function.expression << " of " << x << ", " << y << ", " << z << " is " << *result
                          << ", not " << exact;
        }
    }
}

// clang-format off
#define ROW(expression, ulps, reference) \
    {expression, ulps, [](Float x, [[maybe_unused]] Float y, [[maybe_unused]] Float z) -> long double { return reference; }}
#define EXACT(expression) ROW(#expression, 0, expression)
#define UNARY(name, ulps) ROW(#name "(x)", ulps, name##l(x))
#define BINARY(name, ulps) ROW(#name "(x, y)", ulps, name##l(x, y))
// clang-format on

template <class Float>
std::vector<Function<Float>> exact_operations() {
    using namespace std;
    return {EXACT(x + y),
            EXACT(x - y),
            EXACT(x * y),
            EXACT(x / y),
            EXACT(sqrt(x)),
            EXACT(fma(x, y, z)),
            EXACT(floor(x)),
            EXACT(ceil(x)),
            EXACT(trunc(x)),
            EXACT(rint(x)),
            EXACT(round(x)),
            EXACT((float)x),
            EXACT(copysign(x, y)),
            EXACT(fabs(fmin(x, y))),  // either zero may be the lesser
            EXACT(fabs(fmax(x, y))),
            EXACT(x < y),
            EXACT(x >= y),
            EXACT(x != y)};
}

// Reduced exactly, so that the result is accurate near its zeros.
long double sin_pi(long double x) {
    const long double turn = remainderl(x, 2);
    return sinl(M_PIl * (fabsl(turn) > 0.5L ? copysignl(1, turn) - turn : turn));
}

template <class Float>
std::vector<Function<Float>> library_functions() {
    return {UNARY(sin, 4),
            UNARY(cos, 4),
            UNARY(tan, 5),
            UNARY(asin, 4),
            UNARY(acos, 4),
            UNARY(atan, 5),
            UNARY(sinh, 4),
            UNARY(cosh, 4),
            UNARY(tanh, 5),
            UNARY(asinh, 4),
            UNARY(acosh, 4),
            UNARY(atanh, 5),
            UNARY(exp, 3),
            UNARY(exp2, 3),
            UNARY(exp10, 3),
            UNARY(expm1, 3),
            UNARY(log, 3),
            UNARY(log2, 3),
            UNARY(log10, 3),
            UNARY(log1p, 2),
            UNARY(cbrt, 2),
            UNARY(erf, 16),
            UNARY(erfc, 16),
            UNARY(tgamma, 16),
            UNARY(logb, 0),
            BINARY(pow, 16),
            BINARY(atan2, 6),
            BINARY(hypot, 4),
            BINARY(fmod, 0),
            BINARY(remainder, 0),
            BINARY(fdim, 1),
            ROW("nextafter(x, y)", 0, std::nextafter(x, y)),
            ROW("rsqrt(x)", 2, 1 / sqrtl(x)),
            ROW("sincos(x, &t)", 4, sinl(x)),
            ROW("(sincos(x, &t), t)", 4, cosl(x)),
            ROW("ldexp(x, -140)", 0, ldexpl(x, -140)),
            ROW("ldexp(x, 140)", 0, ldexpl(x, 140)),
            ROW("ldexp(frexp(x, &e), 0)", 0,
                [&] {
                    int e = 0;
                    return frexpl(x, &e);
                }()),
            ROW("x == 0 || !isfinite(x) ? 0 : ilogb(x)", 0, x == 0 || !std::isfinite(x) ? 0 : ilogbl(x)),
            ROW("powr(fabs(x), y)", 16, expl(y * logl(fabsl(x)))),
            ROW("modf(x, &t)", 0,
                [&] {
                    long double whole = 0;
                    return modfl(x, &whole);
                }()),
            ROW("sinpi(x)", 4, sin_pi(x)),
            ROW("cospi(x)", 4, sin_pi(0.5L - fabsl(remainderl(x, 2)))),
            ROW("asinpi(x)", 5, asinl(x) / M_PIl),
            ROW("atan2pi(x, y)", 6, atan2l(x, y) / M_PIl),
            ROW("pown(x, 3)", 16, powl(x, 3)),
            ROW("rootn(x, 3)", 16, cbrtl(x)),
            ROW("remquo(x, y, &e)", 0, remainderl(x, y))};
}

TEST_F(Dsp, FloatArithmeticIsExact) { check(*this, exact_operations<float>(), 10000); }
TEST_F(Dsp, DoubleArithmeticIsExact) { check(*this, exact_operations<double>(), 10000); }
TEST_F(Dsp, FloatFunctionsAreWithinOpenClsLimits) { check(*this, library_functions<float>(), 500); }
TEST_F(Dsp, DoubleFunctionsAreWithinOpenClsLimits) { check(*this, library_functions<double>(), 500); }

template <class Integer>
Operands<Integer> integer_operands() {
    using Limits = std::numeric_limits<Integer>;
    const Integer edges[] = {0, 1, 2, 3, static_cast<Integer>(-1), Limits::min(), Limits::max(), Limits::max() / 2 + 1};
    std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
    const auto any = [&] { return static_cast<Integer>(static_cast<Integer>(random()) >> random() % Limits::digits); };
    Operands<Integer> operands;
    for (const Integer x : edges) {
        for (const Integer y : edges) operands.add(x, y, any());
    }
    while (operands.x.size() < 2000) operands.add(any(), any(), any());
    return operands;
}

template <class Integer>
void check_division(const Device& dsp, const std::string& type) {
    const Operands<Integer> operands = integer_operands<Integer>();
    const size_t count = operands.x.size();
    const std::vector<Integer> results = evaluate(dsp, type, {"x / y", "x % z"}, operands);
    for (size_t index = 0; index < count; ++index) {
        const Integer x = operands.x[index], y = operands.y[index], z = operands.z[index];
        // The others have no defined result, but must not crash.
        const auto is_defined = [&](Integer divisor) {
            return divisor != 0 && (x != std::numeric_limits<Integer>::min() || divisor != static_cast<Integer>(-1));
        };
        ASSERT_TRUE(!is_defined(y) || results[index] == x / y) << type << ": " << x << " / " << y;
        ASSERT_TRUE(!is_defined(z) || results[count + index] == x % z) << type << ": " << x << " % " << z;
    }
}

TEST_F(Dsp, DividesIntegers) {
    check_division<int32_t>(*this, "int");
    check_division<uint32_t>(*this, "uint");
    check_division<int64_t>(*this, "long");
    check_division<uint64_t>(*this, "ulong");
}

/// Replaces each `key` in each pattern by each of `values` in turn.
std::vector<std::string> expand(const std::vector<std::string>& patterns, char key,
                                const std::vector<std::string>& values) {
    std::vector<std::string> all;
    for (const std::string& pattern : patterns) {
        for (const std::string& value : values) {
            std::string& text = all.emplace_back();
            for (const char letter : pattern) text += letter == key ? value : std::string(1, letter);
        }
    }
    return all;
}

template <class T>
void compare_with_pocl(const std::string& type, const std::vector<std::string>& expressions,
                       const Operands<T>& operands) {
    const Device pocl("Portable Computing Language"), dsp;
    const std::vector<T> expected = evaluate(pocl, type, expressions, operands);
    const std::vector<T> actual = evaluate(dsp, type, expressions, operands);
    const size_t count = operands.x.size();
    for (size_t index = 0; index < expected.size(); ++index) {
        if (actual[index] == expected[index]) continue;
        const size_t at = index % count;
        ADD_FAILURE() << expressions[index / count] << " of " << operands.x[at] << ", " << operands.y[at] << ", "
                      << operands.z[at] << " is " << actual[index] << ", not " << expected[index];
        index += count - 1 - at;
    }
}

const std::vector<std::string> integer_types = {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"};
const std::vector<std::string> roundings = {"_rte", "_rtz", "_rtp", "_rtn"};

TEST(DspAndPocl, AgreeOnIntegerFunctions) {
    auto patterns = expand({"@((#)x, (#)y)"}, '@',
                           {"abs_diff", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate", "min", "max"});
    patterns.insert(patterns.end(), {"rotate((#)x, (#)-y)", "clz((#)x)", "popcount((#)x)", "mad_sat((#)x, (#)y, (#)z)",
                                     "bitselect((#)x, (#)y, (#)z)", "convert_#_sat(x)", "convert_#_sat((uint)x)",
                                     "convert_#4_sat((long4)(x, y, z, 1) * (long)3).y",
                                     "select((#4)(x, y, z, 1), (#4)(z), (#4)(y, z, x, 2) > (#4)(x))[z & 3]",
                                     "((#8)((#4)(x, y, z, 5), (#4)(y)) >> (#8)(z) ^ (#8)(x) * (#8)(y))[x & 7]",
                                     "(vstore3((#3)(x, y, z), 1, (#*)spare), vload4(1, (#*)spare).x)"});
    compare_with_pocl("long", expand(patterns, '#', integer_types), integer_operands<int64_t>());
}

TEST(DspAndPocl, AgreeOnConversions) {
    // Random bits make floats of many sizes; dividing keeps fractions near the integer types' ranges.
    auto patterns = expand({"convert_#_sat@((float)x / 4)", "convert_#_sat@((double)x / 4)",
                            "convert_#_sat@((float)x * 4)", "as_int(convert_float@((#)x))"},
                           '#', integer_types);
    patterns.insert(patterns.end(), {"as_long(convert_double@(x))", "as_long(convert_double@((ulong)x))",
                                     "as_int(convert_float@((double)x / 3))",
                                     "(t = 0, vstore_half@((float)(int)x / 4096, 0, (half*)&t), t)",
                                     "(t = 0, vstore_half@((float)x / 0x1p50f, 0, (half*)&t), t)",
                                     "(t = 0, vstore_half@((double)x / 0x1p40, 0, (half*)&t), t)"});
    auto expressions = expand(patterns, '@', roundings);
    for (const std::string& of_nan :
         expand({"convert_#_sat(NAN * x)", "convert_#2_sat_rte((double2)NAN * x).y"}, '#', integer_types)) {
        expressions.push_back(of_nan);
    }
    expressions.emplace_back("(t = x & ~0x400, as_int(vload_half(0, (half*)&t)))");
    compare_with_pocl("long", expressions, integer_operands<int64_t>());
}

}  // namespace
