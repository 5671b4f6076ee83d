// Clang's opinion of generated OpenCL C, for a survey that has no device to ask.
#pragma once

#include <string>

namespace cu2cl::frontend {

/// Empty if `source` is valid OpenCL C 1.2.
std::string first_opencl_error(const std::string& source);

}  // namespace cu2cl::frontend
