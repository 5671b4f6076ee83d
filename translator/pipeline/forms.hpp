// The forms that kernels take, each a list of passes. docs/targets.md describes them for users.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "ir/stage.hpp"
#include "passes/common/passes.hpp"
#include "passes/loops/passes.hpp"
#include "writers/manifest.hpp"
#include "writers/writer.hpp"

namespace cu2cl::pipeline {

struct Form;

/// What a pass may need besides its module.
struct Context {
    const Form& form;
    const passes::FpgaChoices& fpga_choices;
    /// Whether one of the forms that are being made takes inline PTX.
    bool has_nvidia_form = false;
    passes::Report& report;
    bool is_single_precision = false;
};

struct Step {
    std::string_view name;
    std::function<void(ir::Module&, const Context&)> run;
    /// How it changes what the verifier may ask of the module.
    ir::Stage gains = ir::Stage::Imported;
    ir::Stage loses = ir::Stage::Imported;
};

using Steps = std::vector<Step>;

struct Form {
    writers::TargetInfo target;
    /// They follow shared_steps().
    Steps steps;
    const writers::Writer* writer = nullptr;
    passes::Limits limits{};
    /// Whether it is made without being asked for.
    bool is_always_made = false;
    /// Whether warp operations and inline PTX are the hardware's.
    bool has_warps = false;
    bool takes_fpga_choices = false;
    /// What a kernel that computes in double needs there, if anything.
    Diagnostic cost_of_doubles{};

    const std::string& name() const { return target.name; }
};

/// With which every form begins.
const Steps& shared_steps();

/// The portable one first.
std::span<const Form> all_forms();

}  // namespace cu2cl::pipeline
