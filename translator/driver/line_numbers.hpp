// For a port that nobody reads: its __FILE__ and __LINE__ must be those of the source, as in device code.
#pragma once

#include "host/host.hpp"

namespace cu2cl::driver {

/// The text, with the #line directives that give each line of code the place that it had.
std::string with_original_line_numbers(const host::ConvertedFile& file);

}  // namespace cu2cl::driver
