// --target, --fpga and --dump-ir, checked. Each function throws UsageError for what it cannot read.
#pragma once

#include "pipeline/forms.hpp"
#include "request.hpp"

namespace cu2cl::driver {

using Forms = std::vector<const pipeline::Form*>;

/// The portable one is always among them, and first.
Forms requested_forms(const TranslationRequest& request);

/// One KERNEL=CHOICE,... of --fpga.
class FpgaOption {
public:
    explicit FpgaOption(const std::string& text);

    /// What it does not speak of stays as it is.
    void add_to(passes::FpgaChoice& choice) const;

    /// Or `all`.
    std::string kernel;

private:
    std::vector<std::string> words_;
};

std::vector<FpgaOption> fpga_options(const std::vector<std::string>& texts);

}  // namespace cu2cl::driver
