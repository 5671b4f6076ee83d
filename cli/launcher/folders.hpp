// Where the running program finds the rest of cu2cl, in a build folder as in an installation.
#pragma once

#include <filesystem>

namespace cu2cl::cli {

std::filesystem::path library_folder();

/// The folder that stands in for a CUDA Toolkit.
std::filesystem::path toolkit_folder();

}  // namespace cu2cl::cli
