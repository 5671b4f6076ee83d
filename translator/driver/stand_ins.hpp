// The files of cuda_headers/ are parsed as the project's own. This decides which of them a port keeps.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "frontend/frontend.hpp"

namespace cu2cl::driver {

/// A port that has this file has a part of CCCL, whose licences ask for a word on what was changed.
constexpr const char* cccl_mark = "cccl/cuda/__cccl_config";
constexpr const char* cccl_notice_place = "cccl/NOTICE";
extern const char* const cccl_notice;

/// The place of `path` in a port, if that is a stand-in: the name by which it is included, for CCCL's below `cccl/`.
std::optional<std::filesystem::path> stand_in_name(const std::string& path, const frontend::ParseOptions& options);

/// Kernels of the stand-ins are in namespace cu2cl, but for an empty one of CUB's.
inline bool is_stand_in_kernel(const std::string& cuda_name) {
    return cuda_name.starts_with("cu2cl::") || cuda_name.starts_with("cub::detail::");
}

/// Parses `path`, and leaves only those stand-ins among its files that the output needs: none in a hybrid port.
frontend::ParsedFile parse_with_stand_ins(const std::string& path, const frontend::ParseOptions& options);

/// What the stand-ins for header libraries declare, as Markdown.
std::string stand_in_coverage_section();

}  // namespace cu2cl::driver
