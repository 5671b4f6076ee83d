// Makes Clang read CUDA as nvcc does, where the two differ.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::frontend {

inline constexpr const char* clang_resource_folder = CU2CL_CLANG_RESOURCE_DIR;
/// It exists only in memory.
inline constexpr const char* prelude_path = "/cu2cl-virtual/prelude.h";

/// Declarations that nvcc has and Clang lacks, included before the user's file.
extern const char* const prelude_source;

std::vector<std::string> clang_arguments(const std::string& cuda_root, bool for_device);

/// The text of a file as Clang is to read it. Offsets stay the same.
std::string as_nvcc_reads(std::string_view path, std::string text);

}  // namespace cu2cl::frontend
