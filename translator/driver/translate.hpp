// One whole translation: parse, lower, convert the host code, and write the output.
#pragma once

#include "request.hpp"

namespace cu2cl::driver {

/// False, after reporting why on standard error, if the input cannot be ported. Then nothing is written.
bool translate(const TranslationRequest& request);

}  // namespace cu2cl::driver
