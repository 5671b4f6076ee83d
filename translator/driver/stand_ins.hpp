// The files of cuda_headers/ are parsed as the project's own. This decides which of them a port keeps.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "frontend/frontend.hpp"

namespace cu2cl::driver {

/// The name by which a program includes `path`, if that is a stand-in.
std::optional<std::filesystem::path> stand_in_name(const std::string& path, const frontend::ParseOptions& options);

/// Kernels of the stand-ins are in namespace cu2cl.
inline bool is_stand_in_kernel(const std::string& cuda_name) { return cuda_name.starts_with("cu2cl::"); }

/// Parses `path`, and leaves only those stand-ins among its files that the output needs: none in a hybrid port.
frontend::ParsedFile parse_with_stand_ins(const std::string& path, const frontend::ParseOptions& options);

/// What the stand-ins for header libraries declare, as Markdown.
std::string stand_in_coverage_section();

}  // namespace cu2cl::driver
