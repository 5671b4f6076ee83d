// A target's form of a kernel may hold only for some launches. The others run in the portable form.
#pragma once

#include "core/launch/pointers.hpp"
#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// `kernel`, or its portable form if the launch breaks what its own form assumes.
BuiltKernel& form_that_fits(BuiltKernel& kernel, const Geometry& geometry, const LaunchPointers& pointers);

}  // namespace cu2cl::runtime
