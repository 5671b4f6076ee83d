// The forms that kernels take for a particular kind of device. docs/targets.md describes them for users.
//
// A form branches off the pipeline on copies of the kernels, so asking for one changes nothing in the portable form.
// A kernel that a target cannot have is left out of its form, with a warning; the runtime then uses the portable one.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>

#include "ir/ir.hpp"

namespace cu2cl::targets {

struct Target {
    std::string_view name;
    bool has_warps = false;
    bool is_fpga = false;
    bool loops_over_blocks = false;
    /// Whether the runtime builds its kernels for particular launches.
    bool has_variants = false;
    bool passes_local_memory = false;
    bool has_int64_atomics = true;
    bool has_popcount = true;
    /// Zero for no limit.
    std::uint64_t argument_bytes = 0;
    std::uint64_t stack_bytes = 0;
};

/// All but the portable one.
std::span<const Target> all_targets();

/// What the user asks of one kernel's FPGA form.
struct FpgaChoice {
    enum class Design { Best, SingleWorkItem, NDRange };

    Design design = Design::Best;
    /// Zeros if it is not stated.
    std::array<unsigned, 3> block{};
    bool buffers_may_alias = false;
};

using FpgaChoices = std::function<FpgaChoice(const ir::Kernel&)>;

class Form {
public:
    /// Takes the kernels as they are at the branch of passes::lower_to_opencl.
    Form(ir::Module& module, const Target& target, const FpgaChoices& choices);

    const Target& target() const { return target_; }
    const Diagnostics& warnings() const { return warnings_; }

    /// Calls `action` while the module has this form's kernels in place of its own.
    void visit(const std::function<void()>& action);

private:
    void lower(const FpgaChoices& choices);

    ir::Module& module_;
    const Target& target_;
    std::vector<ir::Kernel> kernels_;
    std::vector<ir::Snippet> snippets_;
    Diagnostics warnings_;
};

// The passes of the forms, each in a file of its own.

/// Makes each static __shared__ variable an argument. TI's runtime reserves the static local memory of all kernels at
/// once, and aborts when it does not fit.
void pass_local_memory(ir::Module& module);

/// Chooses between a single work-item and an NDRange for each kernel, and writes the loops of the former.
void design_for_fpga(ir::Module& module, const FpgaChoices& choices);

/// Makes one work-item run each block, and drops the kernels for which that cannot be done.
void design_for_cpu(ir::Module& module);

/// Computes the sine and the cosine of one angle together.
void pair_sines(ir::Module& module);

/// Lets the runtime build each kernel alone, with what it knows of a launch.
void prepare_variants(ir::Module& module);

/// Drops the kernels that the target cannot run, and warns of those and of what is costly on it.
void check_limits(ir::Module& module, const Target& target, Diagnostics& warnings);

}  // namespace cu2cl::targets
