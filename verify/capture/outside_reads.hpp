// Finds the places where OpenCL C would make its compiler open a file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cu2cl::verify {

/// The start of the first such line. It errs on the safe side: a directive in a block comment or a skipped branch
/// counts.
std::optional<std::string> line_that_reads_a_file(std::string_view source);

}  // namespace cu2cl::verify
