// Compiles converted host code before it is written, so that a fault in it is a refusal at the user's own line.
#pragma once

#include "driver/units.hpp"
#include "host/host.hpp"

namespace cu2cl::driver {

/// The first error of each of `units`. `is_hybrid` says that their CUDA files stay CUDA.
Diagnostics check_host_code(const Sources& sources, const std::vector<const Unit*>& units,
                            const host::ConvertedFiles& files, bool is_hybrid, unsigned jobs);

}  // namespace cu2cl::driver
