// --target and --fpga, checked. Each function throws UsageError for what it cannot read.
#pragma once

#include "request.hpp"
#include "targets/targets.hpp"

namespace cu2cl::driver {

/// Without the portable one, which is always written.
std::vector<const targets::Target*> requested_targets(const TranslationRequest& request);

/// The kernels that --fpga names, each with what is asked of it.
std::vector<std::pair<std::string, targets::FpgaChoice>> requested_fpga_choices(const TranslationRequest& request);

}  // namespace cu2cl::driver
