// The edits that let a plain C++ compiler build a lambda for the device, and the runtime find its kernel.
#pragma once

#include "host/edits.hpp"

namespace cu2cl::host {

/// Returns the edit that removes the body, if that goes. Throws Refusal.
std::optional<Edit> convert_lambda(const frontend::FileSites& file, const frontend::DeviceLambda& lambda,
                                   std::vector<Edit>& edits);

}  // namespace cu2cl::host
