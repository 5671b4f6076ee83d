// The passes that take a module from the front end's C++-free C to what OpenCL C 1.2 allows. Each is one file, and
// throws Refusal for what it cannot keep exactly.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

/// Runs all of the passes below, in order. If `dump_after_each`, the IR goes to standard error.
/// `branch` sees the module where a target's form parts from the portable one, which is before lower_operations.
void lower_to_opencl(ir::Module& module, bool dump_after_each = false, const std::function<void()>& branch = {});

/// The passes that every form needs, for a device with NVIDIA's warps or for any other.
void lower_operations(ir::Module& module, bool has_warps, bool dump_after_each = false);

/// Keeps C++'s order of evaluation where C has none.
void sequence_operands(ir::Module& module);

/// Moves the making of temporaries out of expressions, into statements before them.
void hoist_temporaries(ir::Module& module);

/// Keeps one branch of each `if (cu2cl_has_warps())` in cu2cl's headers, so that the other's barriers cost nothing.
void choose_for_warps(ir::Module& module, bool has_warps);

/// Does warp operations, votes and the fast intrinsics with PTX instructions.
void use_native_instructions(ir::Module& module);

/// Makes the maths functions simpler that have a constant operand.
void use_known_operands(ir::Module& module);

/// Makes a shift by the width or more give what it gives on the GPU.
void clamp_shifts(ir::Module& module);

/// Empties the kernels that have inline PTX, or refuses them if no other form has them.
void drop_inline_ptx(ir::Module& module);

/// Spells CUDA's idioms as OpenCL's: global ids, bit casts, and no casts of work-item ids that change nothing.
void simplify(ir::Module& module);

/// Moves to global memory the __constant__ variables that a kernel has beyond the eight that every device allows.
void limit_constant_arguments(ir::Module& module);

/// Gives every pointer an address space, and every function one copy for each combination that it is called with.
/// Pointers in device memory become addresses.
void assign_address_spaces(ir::Module& module);

/// Finds the pointers that a launch passes, and what the kernel may do with each of them and with each symbol.
void analyze_access(ir::Module& module);

/// Turns each access through a pointer of run-time address space into a call that looks at the pointer's tag.
void lower_any_space(ir::Module& module);

/// Turns printf into calls of generated functions that write to the log.
void lower_printf(ir::Module& module);

/// Makes a store to one lane of a vector leave the other lanes alone.
void protect_lane_stores(ir::Module& module);

/// Marks the types whose accesses may overlap those of another type.
void permit_type_punning(ir::Module& module);

/// Aligns the arrays that may be reinterpreted as wider types.
void align_reinterpreted_arrays(ir::Module& module);

/// Puts barriers where code counts on the threads of a warp moving in step through volatile shared memory.
void order_lock_step_code(ir::Module& module);

/// Makes the whole group reach every barrier: threads that return or branch away go on with their work switched off.
void converge_barriers(ir::Module& module);

/// Hands shared memory, symbols and the runtime's buffers down as parameters, since OpenCL C 1.2 has no variables
/// outside kernels.
void pass_variables_down(ir::Module& module);

/// Adds what turns OpenCL's arguments into CUDA's parameters, and lists those arguments.
void add_entries(ir::Module& module);

/// Tells the kernels whose barriers any driver gets right from those that old PoCL may miscompile.
void classify_barriers(ir::Module& module);

/// Changes the names that OpenCL C reserves, or that would now hide another.
void assign_names(ir::Module& module);

}  // namespace cu2cl::passes
