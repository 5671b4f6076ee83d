// Runs the passes of the forms, each form on a module of its own, and verifies after each pass.
#pragma once

#include <memory>

#include "pipeline/forms.hpp"

namespace cu2cl::pipeline {

struct Options {
    /// Prints the kernels to standard error: `all` after every pass, and PASS or FORM/PASS before and after that one.
    std::string dump;
    passes::FpgaChoices fpga_choices = [](const ir::Kernel& /*kernel*/) { return passes::FpgaChoice{}; };
    /// Adds the form for warps where the portable one has a kernel that a GPU would run one thread at a time.
    bool keeps_gpus_fast = false;
    bool is_single_precision = false;
};

struct LoweredForm {
    const Form* form = nullptr;
    std::unique_ptr<ir::Module> module;
    passes::Report report;

    std::string source() const { return form->writer->source(*module); }
};

/// `module` goes through the shared passes, and each form continues with a copy. Throws Refusal and InternalError.
std::vector<LoweredForm> lower(ir::Module& module, std::span<const Form* const> forms, const Options& options);

/// What Options::dump may be for these forms, but for `all` and the names with a form.
std::vector<std::string> pass_names(std::span<const Form* const> forms);

/// The warning for a kernel that `form` has left out.
Diagnostic warning_for(const passes::LeftOut& left_out, const Form& form);

}  // namespace cu2cl::pipeline
