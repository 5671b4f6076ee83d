// Finds what is installed beside the translator.
#pragma once

#include <string>

namespace cu2cl::driver {

/// The folder that holds CUDA's include/. Throws UsageError if there is none.
std::string find_cuda_root();

/// The prefix in which CMake finds cu2cl's package.
std::string own_prefix();

}  // namespace cu2cl::driver
