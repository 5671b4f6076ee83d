// The headers of the stand-in toolkit, with which plain C and C++ files call cu2cl's runtime by CUDA's names.
#pragma once

#include <filesystem>

namespace cu2cl::driver {

/// Writes them into `folder`, whose subfolder cu2cl/ has the runtime's own headers.
void write_toolkit_headers(const std::filesystem::path& folder);

}  // namespace cu2cl::driver
