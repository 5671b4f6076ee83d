// The two uses of a capture: running it again, and comparing it with another.
#pragma once

#include <string>
#include <vector>

#include "checks/findings.hpp"

namespace cu2cl::verify {

struct ReplayRequest {
    std::string capture;
    /// As in CU2CL_DEVICE; empty for the default.
    std::string device{};
    std::string kernels{};
    std::string frames{};
    /// .cl files that replace the recorded source of the kernels that they define.
    std::vector<std::string> sources{};
};

/// Call it before any device is opened, or Oclgrind's reports go to standard error instead of the findings.
Findings replay(const ReplayRequest& request, const Findings::Options& options);

/// Pairs launches by kernel and frame, and compares the buffers that they left.
Findings compare_captures(const std::string& reference, const std::string& port, const Findings::Options& options);

}  // namespace cu2cl::verify
