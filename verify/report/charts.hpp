// The charts of the web page, as SVG. They hold numbers only, so nothing in them needs escaping.
#pragma once

#include <string>

#include "checks/findings.hpp"

namespace cu2cl::verify {

/// Maximum and RMS error of each check, on a logarithmic axis.
std::string error_chart(const Subject& subject);
std::string ulp_chart(const UlpHistogram& histogram);

}  // namespace cu2cl::verify
