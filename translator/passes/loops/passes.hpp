// The passes that make one work-item run many threads, as loops that end at each barrier.
#pragma once

#include <array>
#include <functional>

#include "ir/ir.hpp"
#include "passes/report.hpp"

namespace cu2cl::passes {

/// What the user asks of one kernel's FPGA form.
struct FpgaChoice {
    bool wants_ndrange = false;
    /// Zeros if it is not stated.
    std::array<unsigned, 3> block{};
    bool buffers_may_alias = false;
    /// The threads in each round of a single work-item's loops, and those side by side in an NDRange.
    unsigned unroll = 1;
    unsigned simd = 1;
    /// The most copies of a statement that unrolling a thread's own loops may make.
    unsigned inner_copies = 32;
    /// The most dynamic shared memory.
    std::optional<std::uint64_t> shared_bytes;
};

using FpgaChoices = std::function<FpgaChoice(const ir::Kernel&)>;

/// Leaves the scheduled kernels as the only functions of theirs that ask for ids and sizes.
void pass_queries_down(ir::Module& module);

/// Asks the compiler to unroll the loops of few, known rounds. Only an innermost loop is vectorised, and that should be
/// the one over threads.
void unroll_short_loops(ir::Module& module);

/// Makes one work-item run each block of the scheduled kernels.
void loop_over_blocks(ir::Module& module);

/// Makes plain loads and stores of their atomic operations on shared memory.
void plain_local_atomics(ir::Module& module);

/// Makes each work-item run a share of the grid of the scheduled kernels, in loops that are tuned for one core.
void design_for_dsp(ir::Module& module);

enum class FloatUnit { Scalar, Vector };

/// Asks the compiler to unroll the loops round their shuffles, as far as that is quick to build.
void unroll_shuffles(ir::Module& module, FloatUnit unit);

/// Moves their arrays with an element for each thread off the stack.
void carry_in_local_memory(ir::Module& module);

/// Asks the compiler to unroll a thread's own loops of known rounds, so that the loop over threads can be a pipeline.
void unroll_inner_loops(ir::Module& module, const FpgaChoices& choices);

/// Sets PointerArgument::stream.
void mark_streams(ir::Module& module);

/// Makes each scheduled kernel a single work-item, and gives the others their largest group.
void design_for_fpga(ir::Module& module, const FpgaChoices& choices);

/// Says how much memory each __local argument of an entry is built with.
void size_local_arguments(ir::Module& module, const FpgaChoices& choices);

/// Fills in Kernel::Form::threads_macro, once names are final.
void note_threads_macros(ir::Module& module);

}  // namespace cu2cl::passes
