// The maths library, floating-point intrinsics and cuComplex.
#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {
namespace {

struct Rounding {
    const char* cuda;
    const char* opencl;
    const char* to_whole;
    /// Null for the default, to nearest.
    const char* direction;
};

constexpr std::array<Rounding, 4> roundings{{
    {"rn", "rte", "rint", nullptr},
    {"rz", "rtz", "trunc", "CU2CL_TO_ZERO"},
    {"ru", "rtp", "ceil", "CU2CL_UP"},
    {"rd", "rtn", "floor", "CU2CL_DOWN"},
}};

void add_library(Rows& rows) {
    rows.topic("Maths library");
    rows.add_math(
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor lgamma "
        "log log10 log1p log2 logb rint round rsqrt sin sinh sqrt tan tanh trunc",
        "$N(@0)");
    rows.add_math("fmax fmin", "cu2cl_$N_$T(@0, @1)");
    rows.add_math("atan2 copysign fdim fmod hypot nextafter pow remainder", "$N(@0, @1)");
    rows.add_math("fma", "fma(@0, @1, @2)");
    rows.add_math("nearbyint", "rint(@0)");

    rows.add_math("fdivide", "@0 / @1");
    rows.add_math("ldexp scalbn", "ldexp(@0, $1)");
    rows.add_math("scalbln", "ldexp(@0, convert_int_sat($1))");
    rows.add_math("frexp modf", "$N(@0, $1)", Effect::Stores);
    rows.add_math("remquo", "remquo(@0, @1, $2)", Effect::Stores);
    rows.add_math("sincos", "*$1 = sincos(@0, $2)", Effect::Stores);
    rows.add_math("sincospi", "cu2cl_sincospi_$T_$S_$R(@0, $1, $2)", Effect::Stores);
    rows.add_math("lrint llrint", "cu2cl_$T_to_long(rint(@0))");
    rows.add_math("lround llround", "cu2cl_$T_to_long(round(@0))");
    rows.add_math("sinpi cospi ilogb rcbrt erfcx erfinv erfcinv normcdf normcdfinv tgamma", "cu2cl_$N_$T(@0)");
    rows.add_math("rhypot", "cu2cl_rnorm4d_$T(@0, @1, 0, 0)");
    rows.add_math("norm3d", "cu2cl_norm4d_$T(@0, @1, @2, 0)");
    rows.add_math("rnorm3d", "cu2cl_rnorm4d_$T(@0, @1, @2, 0)");
    rows.add_math("norm4d rnorm4d", "cu2cl_$N_$T(@0, @1, @2, @3)");
    rows.add_math("norm", "cu2cl_norm_$T_$S($0, $1)");
    rows.add_math("rnorm", "1 / cu2cl_norm_$T_$S($0, $1)");
    for (const char* order : {"0", "1"}) {
        rows.add_math(fmt::format("j{}", order), fmt::format("($T)cu2cl_bessel_j({}, @0)", order));
        rows.add_math(fmt::format("y{}", order), fmt::format("($T)cu2cl_bessel_y({}, @0)", order));
        rows.add_math(fmt::format("cyl_bessel_i{}", order), fmt::format("($T)cu2cl_bessel_i({}, @0)", order));
    }
    rows.add_math("jn", "($T)cu2cl_bessel_j($0, @1)");
    rows.add_math("yn", "($T)cu2cl_bessel_y($0, @1)");
    rows.add("nan", "", "(double)NAN");
    rows.add("nanf", "", "NAN");
    rows.add("min", "float double", "cu2cl_fmin_$T(@0, @1)");
    rows.add("max", "float double", "cu2cl_fmax_$T(@0, @1)");
    rows.add("abs", "float double", "fabs(@0)");

    rows.add("isnan isinf isfinite signbit", "float double", "$N(@0)");
    rows.add("__isnan __isnanf", "", "isnan($0)");
    rows.add("__isinf __isinff", "", "isinf($0)");
    rows.add("__finite __finitef", "", "isfinite($0)");
    rows.add("__signbit __signbitf", "", "signbit($0)");
}

void add_fast_intrinsics(Rows& rows) {
    // OpenCL's native_ functions promise no accuracy at all, and CUDA's fast ones do.
    rows.topic("Floating-point intrinsics");
    for (const char* name : {"sin", "cos", "tan", "tanh", "exp", "exp10", "log", "log2", "log10"}) {
        rows.add(fmt::format("__{}f", name), "", fmt::format("{}($0)", name));
    }
    rows.add("__powf", "", "exp2($1 * log2($0))");
    rows.add("__sincosf", "", "*$1 = sincos($0, $2)", Effect::Stores);
    rows.add("__fdividef", "", "$0 / $1");
    rows.add("__saturatef", "", "fmin(cu2cl_fmax_float($0, 0.0f), 1.0f)");
    rows.add("__frsqrt_rn", "", "(float)rsqrt((double)$0)");
}

void add_rounded_arithmetic(Rows& rows) {
    struct Operation {
        const char* names;
        const char* nearest;
        /// Without its last argument, the direction.
        const char* directed;
    };
    // The _rn forms of + and * are never fused into a multiply-add.
    static constexpr std::array<Operation, 7> operations{{
        {"__fadd_{0} __dadd_{0}", "cu2cl_unfused_add_$T($0, $1)", "cu2cl_add_$T($0, $1"},
        {"__fsub_{0} __dsub_{0}", "cu2cl_unfused_add_$T($0, -$1)", "cu2cl_add_$T($0, -$1"},
        {"__fmul_{0} __dmul_{0}", "cu2cl_unfused_mul_$T($0, $1)", "cu2cl_mul_$T($0, $1"},
        {"__fdiv_{0} __ddiv_{0}", "$0 / $1", "cu2cl_div_$T($0, $1"},
        {"__frcp_{0} __drcp_{0}", "1 / $0", "cu2cl_div_$T(1, $0"},
        {"__fsqrt_{0} __dsqrt_{0}", "sqrt($0)", "cu2cl_sqrt_$T($0"},
        {"__fmaf_{0} __fmaf_ieee_{0} __fma_{0}", "fma($0, $1, $2)", "cu2cl_fma_$T($0, $1, $2"},
    }};
    for (const Operation& operation : operations) {
        for (const Rounding& rounding : roundings) {
            rows.add(fmt::format(fmt::runtime(operation.names), rounding.cuda), "",
                     rounding.direction ? fmt::format("{}, {})", operation.directed, rounding.direction)
                                        : operation.nearest);
        }
    }
}

/// CUDA saturates, and turns a NaN into 0 only from float to 32 bits; else into the value with just the top bit set.
void add_to_integer(Rows& rows, const std::string& name, const std::string& real, const std::string& whole,
                    const Rounding& rounding) {
    const std::string suffix = std::string_view(rounding.opencl) == "rtz" ? "" : fmt::format("_{}", rounding.opencl);
    std::string pattern = fmt::format("cu2cl_{}_to_{}({})", real, whole,
                                      suffix.empty() ? "$0" : fmt::format("{}($0)", rounding.to_whole));
    if (real == "float" && whole == "int") pattern = fmt::format("convert_int_sat{}($0)", suffix);
    // Intel's emulator gives 0x80000000 for a NaN here.
    if (real == "float" && whole == "uint") pattern = fmt::format("convert_uint_sat{}(fmax($0, 0.0f))", suffix);
    rows.add(name, real, pattern);
}

constexpr std::array<std::pair<const char*, const char*>, 4> integers{
    {{"int", "int"}, {"uint", "uint"}, {"ll", "long"}, {"ull", "ulong"}}};

void add_conversions(Rows& rows) {
    rows.topic("Conversions");
    for (const Rounding& rounding : roundings) {
        for (const auto& [cuda, opencl] : integers) {
            for (const char* real : {"float", "double"}) {
                add_to_integer(rows, fmt::format("__{}2{}_{}", real, cuda, rounding.cuda), real, opencl, rounding);
                const bool is_exact = std::string_view(real) == "double" && std::string_view(cuda) == opencl;
                if (is_exact && rounding.direction) continue;
                rows.add(fmt::format("__{}2{}_{}", cuda, real, rounding.cuda), "",
                         fmt::format("convert_$T_{}($0)", rounding.opencl));
            }
        }
        rows.add(fmt::format("__double2float_{}", rounding.cuda), "",
                 fmt::format("convert_float_{}($0)", rounding.opencl));
    }
    rows.add("__float_as_int", "", "as_int($0)");
    rows.add("__float_as_uint", "", "as_uint($0)");
    rows.add("__int_as_float __uint_as_float", "", "as_float($0)");
    rows.add("__double_as_longlong", "", "as_long($0)");
    rows.add("__longlong_as_double", "", "as_double($0)");
    rows.add("__double2hiint", "", "(int)(as_long($0) >> 32)");
    rows.add("__double2loint", "", "(int)as_long($0)");
    rows.add("__hiloint2double", "", "as_double(upsample($0, (uint)$1))");

    rows.topic("");
    rows.add("cu2cl_load_half cu2cl_store_half", "", "$N($0)");
    rows.add("cu2cl_plain_fmin", "", "fmin(@0, @1)");
    rows.add("cu2cl_plain_fmax", "", "fmax(@0, @1)");
    rows.add("cu2cl_square", "", "cu2cl_square_$T(@0)");
    rows.add("cu2cl_rounded_product", "", "$N($0, $1)");
    rows.add("cu2cl_sine_and_cosine", "", "sincos(@0, $1)", Effect::Stores);
    for (const auto& [cuda, opencl] : integers) {
        for (const char* real : {"float", "double"})
            add_to_integer(rows, fmt::format("cu2cl_saturate_{}", opencl), real, opencl, roundings[1]);
    }
}

void add_complex(Rows& rows) {
    rows.topic("cuComplex");
    rows.add("cuCrealf cuCreal", "", "$0.x");
    rows.add("cuCimagf cuCimag", "", "$0.y");
    rows.add("cuCaddf cuCadd", "", "$0 + $1");
    rows.add("cuCsubf cuCsub", "", "$0 - $1");
    rows.add("cuConjf cuConj", "", "cu2cl_conjugate_$T($0)");
    rows.add("cuCmulf cuCmul", "", "cu2cl_complex_mul_$T($0, $1)");
    rows.add("cuCdivf cuCdiv", "", "cu2cl_complex_div_$T($0, $1)");
    rows.add("cuCfmaf cuCfma", "", "cu2cl_complex_fma_$T($0, $1, $2)");
    rows.add("cuCabsf cuCabs", "", "cu2cl_complex_abs_$T($0)");
    rows.add("cuComplexFloatToDouble cuComplexDoubleToFloat", "", "convert_$T($0)");
}

/// What the DSP forms have in place of a row, under its name with a prefix.
void add_dsp_functions(Rows& rows) {
    rows.topic("");
    const auto add = [&](const char* prefix, const char* names, const std::string& pattern,
                         Effect effect = Effect::None) {
        for (const std::string& name : split(names)) {
            rows.add(fmt::format("{0}.{1} {0}.{1}f", prefix, name), "float", replace_all(pattern, "$N", name), effect);
        }
    };
    add("quick", "__sin ptx.sin.approx", "cu2cl_quick_circle($0).x");
    add("quick", "__cos ptx.cos.approx", "cu2cl_quick_circle($0).y");
    add("quick", "__sincos", "*$1 = cu2cl_quick_sincos_$R($0, $2)", Effect::Stores);
    add("quick", "__tan", "cu2cl_quick_tan($0)");
    add("quick", "__tanh ptx.tanh.approx", "cu2cl_quick_tanh($0)");
    add("quick", "__exp", "cu2cl_quick_exp($0)");
    add("quick", "ptx.ex2.approx", "cu2cl_quick_exp2($0)");
    add("quick", "__exp10", "cu2cl_quick_exp2($0 * 3.321928f)");
    add("quick", "__log", "cu2cl_quick_log2($0) * M_LN2_F");
    add("quick", "__log2 ptx.lg2.approx", "cu2cl_quick_log2($0)");
    add("quick", "__log10", "cu2cl_quick_log2($0) * 0.30103f");
    add("quick", "__pow", "cu2cl_quick_pow($0, $1)");
    add("quick", "__fdivide", "$0 * (1 / $1)");
    add("quick", "ptx.sqrt.approx", "cu2cl_quick_sqrt($0)");
    add("fast_math", "sqrt", "cu2cl_quick_sqrt($0)");
    add("fast_math", "cu2cl_sine_and_cosine", "cu2cl_quick_sincos_private($0, $1)", Effect::Stores);

    add("hexagon", "sqrt rsqrt exp exp10 log log2 log10 tan floor ceil trunc round rint", "cu2cl_hexagon_$N($0)");
    add("hexagon", "atan2 hypot pow", "cu2cl_hexagon_$N($0, $1)");
    add("hexagon", "__fsqrt_rn", "cu2cl_hexagon_sqrt($0)");
    add("hexagon", "ptx.rsqrt.approx", "cu2cl_hexagon_rsqrt($0)");
    add("hexagon", "nearbyint", "cu2cl_hexagon_rint($0)");
    add("hexagon", "cu2cl_saturate_int __float2int_rz", "cu2cl_hexagon_to_int($0)");
    add("hexagon", "__float2int_rn", "cu2cl_hexagon_to_int(cu2cl_hexagon_rint($0))");
    add("hexagon", "__float2int_rd", "cu2cl_hexagon_to_int(cu2cl_hexagon_floor($0))");
    add("hexagon", "__float2int_ru", "cu2cl_hexagon_to_int(cu2cl_hexagon_ceil($0))");
    add("hexagon", "atan", "cu2cl_hexagon_atan2($0, 1)");
    add("hexagon", "cuCabs", "cu2cl_hexagon_abs($0)");
    add("hexagon", "exp2 tanh", "cu2cl_quick_$N($0)");
    add("hexagon", "sin", "cu2cl_hexagon_circle($0).x");
    add("hexagon", "cos", "cu2cl_hexagon_circle($0).y");
    add("hexagon", "sincos", "*$1 = cu2cl_hexagon_sincos_$R($0, $2)", Effect::Stores);
    add("hexagon", "cu2cl_sine_and_cosine", "cu2cl_hexagon_sincos_private($0, $1)", Effect::Stores);
    add("hexagon", "sinpi", "cu2cl_hexagon_circle_pi($0).x");
    add("hexagon", "cospi", "cu2cl_hexagon_circle_pi($0).y");
    add("hexagon", "sincospi", "cu2cl_hexagon_sincospi_$S_$R($0, $1, $2)", Effect::Stores);

    for (const char* name : {"exp", "log"})
        rows.add(fmt::format("hexagon.{}", name), "double", fmt::format("cu2cl_hexagon_{}_double($0)", name));
    rows.add("hexagon.pow", "double", "cu2cl_hexagon_pow_double($0, $1)");
    rows.add("hexagon.atan2", "double", "cu2cl_hexagon_atan2_double($0, $1)");
    rows.add("hexagon.atan", "double", "cu2cl_hexagon_atan2_double($0, 1)");
    rows.add("hexagon.sin", "double", "cu2cl_hexagon_sine($0, 0)");
    rows.add("hexagon.cos", "double", "cu2cl_hexagon_sine($0, 1)");
    rows.add("hexagon.sincos", "double", "*$1 = cu2cl_hexagon_sincos_double_$R($0, $2)", Effect::Stores);
    rows.add("hexagon.cu2cl_sine_and_cosine", "double", "cu2cl_hexagon_sincos_double_private($0, $1)", Effect::Stores);
}

/// The same for the FPGA's form.
void add_fpga_functions(Rows& rows) {
    for (const Rounding& rounding : roundings) {
        const auto add = [&](const char* name, const char* call) {
            rows.add(fmt::format("fpga.__f{}_{}", name, rounding.cuda), "float",
                     fmt::format("{}, {})", call, rounding.direction ? rounding.direction : "CU2CL_TO_NEAREST"));
        };
        add("div", "cu2cl_exact_div($0, $1");
        add("rcp", "cu2cl_exact_div(1, $0");
        add("sqrt", "cu2cl_exact_sqrt($0");
    }
}

}  // namespace

void add_math_rows(Rows& rows) {
    add_library(rows);
    add_fast_intrinsics(rows);
    add_rounded_arithmetic(rows);
    add_conversions(rows);
    add_complex(rows);
    add_dsp_functions(rows);
    add_fpga_functions(rows);
}

}  // namespace cu2cl::builtins
