// The passes that take a module to what OpenCL C 1.2 and its drivers allow.
#pragma once

#include "ir/ir.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {

/// Does warp operations, votes and the fast intrinsics with PTX instructions.
void use_native_instructions(ir::Module& module);

/// Makes the fast intrinsics, and what --use_fast_math makes like them, short code for a DSP.
void use_quick_maths(ir::Module& module);

/// The same for the precise functions, on a core that has subnormal numbers, and a fused multiply-add for floats alone.
void use_hexagon_maths(ir::Module& module);

/// Brings the exact quotients and roots, and the 64-bit atomics, that an FPGA lacks.
void use_fpga_arithmetic(ir::Module& module);

/// Empties the kernels that have inline PTX, or refuses them if no other form has them.
void drop_inline_ptx(ir::Module& module, bool has_nvidia_form);

/// Aligns the arrays that may be reinterpreted as wider types.
void align_reinterpreted_arrays(ir::Module& module);

/// Marks the types whose accesses may overlap those of another type.
void permit_type_punning(ir::Module& module);

/// Turns each access through a pointer of run-time address space into a call that looks at the pointer's tag.
void lower_any_space(ir::Module& module);

/// Turns printf into calls of generated functions that write to the log.
void lower_printf(ir::Module& module);

/// Makes a store to one lane of a vector leave the other lanes alone.
void protect_lane_stores(ir::Module& module);

/// Adds the functions that OpenCL C 1.1 lacks.
void support_opencl_1_1(ir::Module& module);

/// Makes each static __shared__ variable of the scheduled kernels an argument.
void pass_local_memory(ir::Module& module);

/// Drivers align local memory to this at best, which is the size of their widest type.
constexpr std::uint64_t local_memory_alignment = 128;

/// The same for those that need more alignment than that, which their kernel's entry then gives them.
void pass_overaligned_memory(ir::Module& module);

/// Hands shared memory, symbols and the runtime's buffers down as parameters, since OpenCL C 1.2 has no variables
/// outside kernels.
void pass_variables_down(ir::Module& module);

/// Adds what turns OpenCL's arguments into CUDA's parameters, and lists those arguments. Struct parameters go through
/// buffers where `limits` ask for that.
void add_entries(ir::Module& module, const Limits& limits);

/// Lets the runtime build each kernel alone, with what it knows of a launch.
void prepare_variants(ir::Module& module);

/// Makes the buffers restrict, in the kernels whose launches are checked for that.
void restrict_distinct_buffers(ir::Module& module);

/// Changes the names that OpenCL C reserves, or that would now hide another.
void assign_names(ir::Module& module);

}  // namespace cu2cl::passes
