// The passes that make one work-item run many threads, as loops that end at each barrier.
#pragma once

#include <array>
#include <functional>

#include "ir/ir.hpp"
#include "passes/report.hpp"

namespace cu2cl::passes {

/// What the user asks of one kernel's FPGA form.
struct FpgaChoice {
    enum class Design { Best, SingleWorkItem, NDRange };

    Design design = Design::Best;
    /// Zeros if it is not stated.
    std::array<unsigned, 3> block{};
    bool buffers_may_alias = false;
};

using FpgaChoices = std::function<FpgaChoice(const ir::Kernel&)>;

/// Leaves the kernels as the only functions that ask for ids and sizes.
void pass_queries_down(ir::Module& module);

/// Asks the compiler to unroll the loops of few, known rounds. Only an innermost loop is vectorised, and that should be
/// the one over threads.
void unroll_short_loops(ir::Module& module);

/// Inlines the calls that hold a barrier, and makes each warp operation or vote the whole initialiser of a variable.
void expose_barriers(ir::Module& module);

/// Writes those operations with barriers and local memory, where it knows how.
void spell_out_exchanges(ir::Module& module);

/// Makes one work-item run each block, and leaves out the kernels for which that cannot be done.
void design_for_cpu(ir::Module& module, Report& report);

/// Chooses between a single work-item and an NDRange for each kernel, and writes the loops of the former.
void design_for_fpga(ir::Module& module, const FpgaChoices& choices);

}  // namespace cu2cl::passes
