// Checks that a kernel in an edited .cl file still takes what the host passes.
#pragma once

#include <cu2cl/internal/opencl.hpp>
#include <cu2cl/internal/program.hpp>
#include <cu2cl/internal/traits.hpp>

#include <string>

namespace cu2cl::runtime {

/// How the kernel's signature in an edited .cl file differs from its manifest; empty if it does not.
std::string signature_mismatch(cl_program program, const KernelInfo& info, const DriverTraits& driver);

}  // namespace cu2cl::runtime
