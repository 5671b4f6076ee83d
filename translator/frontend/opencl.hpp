// What Clang makes of OpenCL C. This header includes nothing of Clang.
#pragma once

#include <string>
#include <vector>

namespace cu2cl::frontend {

/// For a survey, which has no device to ask. Empty if `source` is valid OpenCL C 1.2.
std::string first_opencl_error(const std::string& source);

/// Gives each kernel but the autorun ones a last parameter `__global ulong* cu2cl_traffic`, to whose elements 0 and 1
/// it adds the bytes that it loads from global memory, and those that it stores there. `source` is for Intel's FPGA
/// compiler, with these build options. Throws UsageError, with Clang's errors or with what cannot be counted.
std::string with_traffic_counted(const std::string& source, const std::vector<std::string>& options);

}  // namespace cu2cl::frontend
