// Finds what is installed beside the translator.
#pragma once

#include <string>

namespace cu2cl::driver {

/// The folder that holds CUDA's include/. Throws UsageError if there is none.
std::string find_cuda_root();

/// The prefix in which CMake finds cu2cl's package.
std::string own_prefix();

/// The folder of the stand-ins for NVIDIA's headers. Throws UsageError if the installation lacks it.
std::string find_stand_in_folder();

}  // namespace cu2cl::driver
