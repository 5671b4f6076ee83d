// PTX: the instructions of inline assembly that have portable forms, as `ptx.` and the opcode without its type, and the
// operations that the nvidia form does with PTX, as `nvidia.` and the name of the row that they replace.
#include <fmt/core.h>

#include <map>

#include "ir/builtins/table.hpp"

namespace cu2cl::builtins {
namespace {

void add_instructions(Rows& rows) {
    rows.topic("Inline PTX");
    const std::string integers = "int uint long ulong";
    const std::string words = "int uint";
    for (const auto& [name, value] : {std::pair{"laneid", "{} % 32"},
                                      {"warpid", "{} / 32"},
                                      {"lanemask_eq", "1u << {} % 32"},
                                      {"lanemask_lt", "(1u << {} % 32) - 1"},
                                      {"lanemask_le", "(2u << {} % 32) - 1"},
                                      {"lanemask_ge", "~0u << {} % 32"},
                                      {"lanemask_gt", "~1u << {} % 32"}}) {
        rows.add(fmt::format("ptx.%{}", name), "", fmt::format(fmt::runtime(value), "cu2cl_thread_rank()"));
        rows.topic("");
        rows.add(fmt::format("ranked.ptx.%{}", name), "", fmt::format(fmt::runtime(value), "$0"));
        rows.topic("Inline PTX");
    }
    for (const auto& [name, symbol] :
         {std::pair{"add", "+"}, {"sub", "-"}, {"mul.lo", "*"}, {"and", "&"}, {"or", "|"}, {"xor", "^"}}) {
        rows.add(fmt::format("ptx.{}", name), integers, fmt::format("as_$T(as_$U($0) {} as_$U($1))", symbol));
    }
    rows.add("ptx.not", integers, "~$0");
    rows.add("ptx.cnot", integers, "($T)($0 == 0)");
    rows.add("ptx.neg", integers, "as_$T(-as_$U($0))");
    rows.add("ptx.abs", integers, "as_$T(abs($0))");
    rows.add("ptx.div", integers, "$0 / $1");
    rows.add("ptx.rem", integers, "$0 % $1");
    rows.add("ptx.sad", integers, "as_$T(abs_diff($0, $1) + as_$U($2))");
    rows.add("ptx.add.sat", "int", "add_sat($0, $1)");
    rows.add("ptx.sub.sat", "int", "sub_sat($0, $1)");
    rows.add("ptx.mul24.lo", words, "cu2cl_mul24_$T($0, $1)");
    const std::map<std::string, std::string> bytes{{"s32", "char4"}, {"u32", "uchar4"}};
    for (const auto& [a, a_bytes] : bytes) {
        for (const auto& [b, b_bytes] : bytes) {
            rows.add(fmt::format("ptx.dp4a.{}.{}", a, b), words,
                     fmt::format("($T)cu2cl_dot_add(convert_int4(as_{}($0)), convert_int4(as_{}($1)), $2)", a_bytes,
                                 b_bytes));
        }
    }
    rows.add("ptx.mad.lo", integers, "as_$T(as_$U($0) * as_$U($1) + as_$U($2))");
    rows.add("ptx.mul.hi", integers, "mul_hi($0, $1)");
    rows.add("ptx.mad.hi", integers, "mad_hi($0, $1, $2)");
    rows.add("ptx.min", integers, "min($0, $1)");
    rows.add("ptx.max", integers, "max($0, $1)");
    rows.add("ptx.shl", integers, "cu2cl_shift_left_$T($0, $1)");
    rows.add("ptx.shr", integers, "cu2cl_shift_right_$T($0, $1)");
    rows.add("ptx.bfe", integers, "cu2cl_extract_bits_$T($0, $1, $2)");
    rows.add("ptx.bfi", "uint ulong", "cu2cl_insert_bits_$T($0, $1, $2, $3)");
    rows.add("ptx.bfind", integers, "cu2cl_top_bit_$T($0)");
    rows.add("ptx.popc", "uint ulong", "popcount($0)");
    rows.add("ptx.clz", "uint ulong", "clz($0)");
    rows.add("ptx.brev", "uint ulong", "cu2cl_reverse_bits_$T($0)");
    rows.add("ptx.prmt", "uint", "cu2cl_permute($0, $1, $2)");
    rows.add("ptx.lop3", "uint", "cu2cl_truth_table($0, $1, $2, $3)");
    rows.add("ptx.shf.l.wrap", "uint", "(uint)(upsample($1, $0) << ($2 & 31) >> 32)");
    rows.add("ptx.shf.l.clamp", "uint", "(uint)(upsample($1, $0) << min($2, 32u) >> 32)");
    rows.add("ptx.shf.r.wrap", "uint", "(uint)(upsample($1, $0) >> ($2 & 31))");
    rows.add("ptx.shf.r.clamp", "uint", "(uint)(upsample($1, $0) >> min($2, 32u))");

    const std::string reals = "float double";
    rows.add("ptx.fma.rn", reals, "fma($0, $1, $2)");
    rows.add("ptx.add", reals, "$0 + $1");
    rows.add("ptx.sub", reals, "$0 - $1");
    rows.add("ptx.mul", reals, "$0 * $1");
    rows.add("ptx.min", reals, "cu2cl_fmin_$T($0, $1)");
    rows.add("ptx.max", reals, "cu2cl_fmax_$T($0, $1)");
    rows.add("ptx.abs", reals, "fabs($0)");
    rows.add("ptx.neg", reals, "-$0");
    rows.add("ptx.copysign", reals, "copysign($1, $0)");
    rows.add("ptx.div.approx ptx.div.full", "float", "$0 / $1");
    for (const auto& [name, pattern] : {std::pair{"ex2", "exp2($0)"},
                                        {"lg2", "log2($0)"},
                                        {"rcp", "1 / $0"},
                                        {"sqrt", "sqrt($0)"},
                                        {"rsqrt", "rsqrt($0)"},
                                        {"sin", "sin($0)"},
                                        {"cos", "cos($0)"},
                                        {"tanh", "tanh($0)"}}) {
        rows.add(fmt::format("ptx.{}.approx", name), "float", pattern);
    }
    rows.add("ptx.membar.cta ptx.fence.cta ptx.fence.sc.cta ptx.fence.acq_rel.cta", "", "cu2cl_threadfence_block()",
             Effect::Ordered);
    rows.add("ptx.membar.gl ptx.fence.gpu ptx.fence.sc.gpu ptx.fence.acq_rel.gpu", "", "cu2cl_threadfence()",
             Effect::Ordered);
    rows.add("ptx.membar.sys ptx.fence.sys ptx.fence.sc.sys ptx.fence.acq_rel.sys", "", "cu2cl_threadfence_system()",
             Effect::Ordered);
}

/// What translator/frontend/ptx builds other instructions from.
void add_parts_of_instructions(Rows& rows) {
    rows.topic("");
    rows.add("cu2cl_carry_flag", "", "$N()");
    rows.add("cu2cl_carry", "", "($T)$N_$T($0, $1, $2)");
    rows.add("ptx.ftz", "float", "cu2cl_flush_denormal($0)");
    rows.add("ptx.cvt.sat", "", "convert_$T_sat($0)");
    for (const std::string mode : {"up", "down", "bfly", "idx"})
        rows.add("ptx.shfl." + mode, "", fmt::format("cu2cl_shuffle_source('{}', $0, $1, $2)", mode[0]));
    rows.add("cu2cl_ptx_address", "", "$N_$S($0)", Effect::Stores);
}

void add_clocks(Rows& rows) {
    rows.topic("Time");
    rows.add("clock clock64", "", "cu2cl_clock($0)", Effect::Stores);
    // CUDA promises no shortest sleep.
    rows.add("__nanosleep", "", "(void)$0", Effect::Ordered);
    rows.topic("Inline PTX");
    rows.add("ptx.%clock ptx.%clock64", "", "cu2cl_clock($0)", Effect::Stores);
    // As if at 4 GHz, so that it is not ahead.
    rows.add("ptx.%globaltimer", "", "cu2cl_clock($0) / 4", Effect::Stores);
    rows.topic("");
    rows.add("nvidia.clock nvidia.clock64 nvidia.ptx.%clock nvidia.ptx.%clock64", "", "cu2cl_ptx_clock64($0)",
             Effect::Stores);
    rows.add("nvidia.ptx.%globaltimer", "", "cu2cl_ptx_globaltimer($0)", Effect::Stores);
    rows.add("nvidia.__nanosleep", "", "cu2cl_ptx_sleep($0)", Effect::Ordered);
}

void add_native_warps(Rows& rows) {
    rows.topic("");
    const auto add = [&](const std::string& name, const std::string& pattern) {
        rows.add("nvidia." + name, "", pattern, Effect::Ordered);
    };
    rows.add("nvidia.atomicAdd nvidia.atomicAdd_block nvidia.atomicAdd_system", "float double",
             "cu2cl_ptx_atomic_add_$T_$S($0, $1)", Effect::Atomic);
    add("__syncwarp", "cu2cl_ptx_sync_warp($0)");
    add("__syncthreads_count", "cu2cl_ptx_count($0)");
    add("__syncthreads_or", "cu2cl_ptx_count($0) != 0");
    add("__syncthreads_and", "cu2cl_ptx_count(!$0) == 0");
    // The forms without a mask work on the threads that are together, as on the GPUs that had them.
    for (const auto& [suffix, mode] : {std::pair{"", "idx"}, {"_up", "up"}, {"_down", "down"}, {"_xor", "bfly"}}) {
        add(fmt::format("__shfl{}_sync", suffix), fmt::format("cu2cl_ptx_shuffle_{}_$T($0, $1, $2, $3)", mode));
        add(fmt::format("__shfl{}", suffix),
            fmt::format("cu2cl_ptx_shuffle_{}_$T(cu2cl_ptx_active(), $0, $1, $2)", mode));
    }
    add("__activemask", "cu2cl_ptx_active()");
    add("__ballot", "cu2cl_ptx_ballot(cu2cl_ptx_active(), $0)");
    add("__any", "cu2cl_ptx_any(cu2cl_ptx_active(), $0)");
    add("__all", "cu2cl_ptx_all(cu2cl_ptx_active(), $0)");
    for (const char* vote : {"ballot", "any", "all", "uni"})
        add(fmt::format("__{}_sync", vote), fmt::format("cu2cl_ptx_{}($0, $1)", vote));
    add("__match_any_sync", "cu2cl_ptx_match_$V($0, $1)");
    add("__match_all_sync", "cu2cl_ptx_match_all_$V_$S($0, $1, $2)");
    for (const char* operation : {"add", "min", "max", "and", "or", "xor"}) {
        add(fmt::format("__reduce_{}_sync", operation), fmt::format("cu2cl_ptx_reduce_{}_$T($0, $1)", operation));
    }
}

/// The instructions that nvcc makes of the fast intrinsics, and of others that OpenCL C takes several for.
void add_native_arithmetic(Rows& rows) {
    const auto add = [&](const std::string& name, const std::string& pattern) {
        rows.add("nvidia." + name, "", pattern);
    };
    for (const char* name : {"sin", "cos", "tan"})
        add(fmt::format("__{}f", name), fmt::format("cu2cl_ptx_{}($0)", name));
    add("__expf", "cu2cl_ptx_ex2($0 * M_LOG2E_F)");
    add("__exp10f", "cu2cl_ptx_ex2($0 * 3.32192802f)");
    add("__logf", "cu2cl_ptx_lg2($0) * M_LN2_F");
    add("__log2f", "cu2cl_ptx_lg2($0)");
    add("__log10f", "cu2cl_ptx_lg2($0) * 0.30103001f");
    add("__powf", "cu2cl_ptx_ex2($1 * cu2cl_ptx_lg2($0))");
    add("__fdividef", "cu2cl_ptx_divide($0, $1)");
    rows.add("nvidia.__sincosf", "", "*$1 = cu2cl_ptx_sincos_$R($0, $2)", Effect::Stores);
    for (const auto& [cuda, ptx] : {std::pair{"rn", "rn"}, {"rz", "rz"}, {"ru", "rp"}, {"rd", "rm"}}) {
        for (const std::string_view name : {"add", "sub", "mul", "div", "sqrt", "rcp"}) {
            add(fmt::format("__f{0}_{1} nvidia.__d{0}_{1}", name, cuda),
                fmt::format("cu2cl_ptx_{}_{}_$T({})", name, ptx, name == "sqrt" || name == "rcp" ? "$0" : "$0, $1"));
        }
        add(fmt::format("__fmaf_{0} nvidia.__fma_{0}", cuda), fmt::format("cu2cl_ptx_fma_{}_$T($0, $1, $2)", ptx));
    }
    // The GPU's own instruction orders the two zeros.
    for (const std::string pick : {"min", "max"}) {
        rows.add(fmt::format("nvidia.{0} nvidia.f{0} nvidia.f{0}f nvidia.ptx.{0}", pick), "float double",
                 "f" + pick + "(@0, @1)");
    }
    add("cu2cl_rounded_product", "cu2cl_ptx_mul_rn_float($0, $1)");
    add("cu2cl_square", "cu2cl_ptx_square_$T(@0)");
    add("__dp4a", "cu2cl_ptx_dp4a_$T($0, $1, $2)");
    add("__byte_perm", "cu2cl_ptx_permute($0, $1, $2 & 0x7777)");
    add("ptx.prmt", "cu2cl_ptx_permute($0, $1, $2)");
    add("__brev", "cu2cl_ptx_reverse_bits($0)");

    add("cu2cl_load_half", "cu2cl_ptx_load_half($0)");
    add("cu2cl_store_half", "cu2cl_ptx_store_half($0)");
    rows.add("cu2cl_ptx_half_add cu2cl_ptx_half_sub cu2cl_ptx_half_mul", "", "$N_$T($0, $1)");
    rows.add("cu2cl_ptx_half_fma", "", "$N_$T($0, $1, $2)");
    rows.add("cu2cl_ptx_pair", "", "$N($0, $1)");
    rows.add("cu2cl_ptx_unpair", "", "$N($0)");
}

/// The driver has an older maths library than CUDA's. These functions are much slower in it.
void add_own_functions(Rows& rows) {
    for (const char* name : {"erfc", "atan", "tanh"})
        rows.add(fmt::format("nvidia.{0} nvidia.{0}f", name), "float", fmt::format("cu2cl_nvidia_{}_float(@0)", name));
    rows.add("nvidia.sin", "double", "cu2cl_nvidia_circle(@0).x");
    rows.add("nvidia.cos", "double", "cu2cl_nvidia_circle(@0).y");
    rows.add("nvidia.sincos", "double", "*$1 = cu2cl_nvidia_sincos_$R(@0, $2)", Effect::Stores);
    rows.add("nvidia.cu2cl_sine_and_cosine", "double", "cu2cl_nvidia_sincos_private(@0, $1)", Effect::Stores);
}

}  // namespace

void add_ptx_rows(Rows& rows) {
    add_instructions(rows);
    add_parts_of_instructions(rows);
    add_clocks(rows);
    add_native_warps(rows);
    add_native_arithmetic(rows);
    add_own_functions(rows);
}

}  // namespace cu2cl::builtins
