// Carries out one check.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checks/findings.hpp"

namespace cu2cl::verify {

/// Two arrays that should be equal.
struct Candidate {
    /// A kernel's argument; empty for a file.
    std::string name;
    std::function<FramePair()> open;
};

/// Measures the candidates, and adds `check` to the findings with them as its outputs.
Check examine(Check check, const std::vector<Candidate>& candidates, Findings& findings, Progress* progress = nullptr);

}  // namespace cu2cl::verify
