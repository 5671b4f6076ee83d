// The hardware report of docs/hardware-report.md.
#pragma once

#include <filesystem>

namespace cu2cl::hardware {

/// Writes report.txt and report.html, of the image in a folder of `cu2cl board`. Throws UsageError.
void write_report(const std::filesystem::path& folder);

}  // namespace cu2cl::hardware
