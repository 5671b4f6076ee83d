// Compares two frame files, or two folders of them.
#pragma once

#include <string>

#include "checks/findings.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {

Findings compare_frame_files(const std::string& reference, const std::string& port, const RawFormat& raw,
                             const Findings::Options& options);

/// Frames pair by name; if no names match, by name without the extension; failing that, by the last number in the name.
Findings compare_frame_folders(const std::string& reference, const std::string& port, const RawFormat& raw,
                               const Findings::Options& options);

}  // namespace cu2cl::verify
