// Traces the errors in a driver's build log back to the CUDA source.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <string>
#include <string_view>

namespace cu2cl::runtime {

/// For the first few lines of `form` that `log` has errors in: their text, and the CUDA kernels that they belong to.
/// Each entry starts with a line break.
std::string trace_errors(const Form& form, std::string_view log);

}  // namespace cu2cl::runtime
