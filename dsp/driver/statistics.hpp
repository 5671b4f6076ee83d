// With CU2CL_DSP_STATS=1, a table of what each kernel executed goes to standard error when the process exits.
#pragma once

#include <string>

#include "common/protocol.hpp"

namespace cu2cl::dsp {

void record_launch(const std::string& kernel, const Counts& counts);

}  // namespace cu2cl::dsp
