// Short transforms as straight code, without loops or tables.
#pragma once

#include <string>
#include <vector>

#include "code.hpp"

namespace cu2cl::fft {

/// Writes the DFT of the named values, and returns the names of its bins.
std::vector<std::string> write_butterfly(Code& code, const std::vector<std::string>& values, bool inverse);

}  // namespace cu2cl::fft
