// The passes that serve any output language. Each throws Refusal for what it cannot keep exactly.
#pragma once

#include <string_view>

#include "ir/ir.hpp"
#include "passes/report.hpp"

namespace cu2cl::passes {

/// Makes a variable of PTX's carry flag.
void share_carry_flag(ir::Module& module);

/// Gives a kernel the description of each texture object that it takes, in place of the object.
void pass_texture_views(ir::Module& module);

/// Keeps C++'s order of evaluation where C has none.
void sequence_operands(ir::Module& module);

/// Moves the making of temporaries out of expressions, into statements before them.
void hoist_temporaries(ir::Module& module);

/// Gives each thread the variable that cudaGetLastError reads.
void keep_last_errors(ir::Module& module);

/// Makes a shift by the width or more give what it gives on the GPU.
void clamp_shifts(ir::Module& module);

/// Spells CUDA's idioms as OpenCL's: global ids, bit casts, and no casts of work-item ids that change nothing.
void simplify(ir::Module& module);

/// Makes the maths functions simpler that have a constant operand.
void use_known_operands(ir::Module& module);

/// Computes in float all that the source computes in double. It changes results, so it runs only on request.
void use_single_precision(ir::Module& module);

/// Computes in float what gives the same bits there as in double.
void narrow_doubles(ir::Module& module);

/// Moves to global memory the __constant__ variables that a kernel has beyond the eight that every device allows.
void limit_constant_arguments(ir::Module& module);

/// Gives every pointer an address space, and every function one copy for each combination that it is called with.
/// Pointers in device memory become addresses.
void assign_address_spaces(ir::Module& module);

/// Finds the pointers that a launch passes, and what the kernel may do with each of them and with each symbol.
void analyze_access(ir::Module& module);

/// Computes the sine and the cosine of one angle together.
void pair_sines(ir::Module& module);

/// Keeps one branch of each `if (cu2cl_has_warps())` in cu2cl's headers, so that the other's barriers cost nothing.
void choose_for_warps(ir::Module& module, bool has_warps);

/// Of a target's devices. Zero is no limit.
struct Limits {
    std::uint64_t argument_bytes = 0;
    std::uint64_t stack_bytes = 0;
    bool has_int64_atomics = true;
    /// As arguments of a kernel.
    bool takes_structs = true;
};

/// Leaves out the kernels that the target's devices cannot run.
void check_limits(ir::Module& module, std::string_view target, const Limits& limits, Report& report);

/// Changes nothing, and warns of what takes much of an FPGA.
void warn_of_hardware_costs(const ir::Module& module, Report& report);

}  // namespace cu2cl::passes
