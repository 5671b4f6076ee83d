#include "passes/opencl/reserved_names.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace cu2cl::passes {
namespace {

std::set<std::string> set_of(const char* names) {
    const std::vector<std::string> list = split(names);
    return {list.begin(), list.end()};
}

bool has_prefix(const std::string& name, const std::set<std::string>& prefixes) {
    return std::ranges::any_of(prefixes, [&](const std::string& prefix) { return name.starts_with(prefix); });
}

bool is_vector_type(const std::string& name) {
    static const auto scalars =
        set_of("bool char uchar short ushort int uint long ulong ulonglong half float double quad");
    static const auto widths = set_of("2 3 4 8 16");
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    return scalars.contains(name.substr(0, digits)) && (digits == name.size() || widths.contains(name.substr(digits)));
}

}  // namespace

bool is_reserved_word(const std::string& name) {
    static const auto words = set_of(
        "global local constant private generic kernel read_only write_only read_write uniform pipe channel restrict "
        "complex imaginary typeof vec_step kernel_exec main size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t "
        "queue_t ndrange_t clk_event_t reserve_id_t image1d_t image1d_array_t image1d_buffer_t image2d_t "
        "image2d_array_t image2d_depth_t image2d_array_depth_t image2d_msaa_t image3d_t memory_order memory_scope "
        "atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_flag NULL NAN INFINITY "
        "MAXFLOAT HUGE_VAL HUGE_VALF FP_ILOGB0 FP_ILOGBNAN FP_FAST_FMA FP_FAST_FMAF CHAR_BIT CHAR_MAX CHAR_MIN "
        "SCHAR_MAX SCHAR_MIN UCHAR_MAX SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN "
        "ULONG_MAX linux unix printf inline");
    static const auto constants =
        set_of("M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2");
    static const auto prefixes = set_of("CLK_ CL_ cl_khr_ cl_intel_ cl_nv_ FLT_ DBL_ HALF_M POCL_ _cl_ aliased_");
    const bool is_constant = constants.contains(name.ends_with("_F") ? name.substr(0, name.size() - 2) : name);
    return words.contains(name) || is_constant || is_vector_type(name) ||
           (has_prefix(name, prefixes) && !name.ends_with('_'));
}

bool is_opencl_function(const std::string& name) {
    static const auto functions = set_of(
        "abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier "
        "bitselect cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 "
        "expm1 fabs fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd hypot "
        "ilogb isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal "
        "isnotequal isordered isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi "
        "mad_sat max maxmag mem_fence min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr "
        "prefetch radians read_mem_fence remainder remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 "
        "sign signbit sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh tanpi tgamma trunc upsample "
        "wait_group_events write_mem_fence memcpy memset memmove malloc free abort get_work_dim get_num_groups "
        "get_group_id get_fence to_global to_local to_private "
        // A driver may link kernels against the C library, and its optimiser knows these.
        "sinf cosf tanf expf exp2f logf log2f powf sqrtf fabsf floorf ceilf fminf fmaxf fmaf fmodf roundf rintf "
        "truncf");
    static const auto prefixes = set_of(
        "atomic_ atom_ convert_ as_ native_ half_ vload vstore get_global_ get_local_ get_image_ get_sub_group_ "
        "read_image write_image read_channel write_channel async_work_group_ work_group_ sub_group_ intel_");
    return functions.contains(name) || (has_prefix(name, prefixes) && !name.ends_with('_'));
}

}  // namespace cu2cl::passes
