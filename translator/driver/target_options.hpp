// --target, --fpga and --dump-ir, checked. Each function throws UsageError for what it cannot read.
#pragma once

#include "pipeline/forms.hpp"
#include "request.hpp"

namespace cu2cl::driver {

using Forms = std::vector<const pipeline::Form*>;

/// The portable one is always among them, and first.
Forms requested_forms(const TranslationRequest& request);

/// The kernels that --fpga names, each with what is asked of it.
std::vector<std::pair<std::string, passes::FpgaChoice>> requested_fpga_choices(const TranslationRequest& request);

}  // namespace cu2cl::driver
