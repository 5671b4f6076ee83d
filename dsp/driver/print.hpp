// The host's half of a kernel's printf.
#pragma once

#include <string>
#include <string_view>

namespace cu2cl::dsp {

/// Formats the body of a `print` message. Strings are literals in OpenCL C, so they are read from `executable`.
/// A conversion that is invalid, or whose argument is missing or of another kind, is printed as it is spelt.
std::string format_print(std::string_view message, std::string_view executable);

}  // namespace cu2cl::dsp
