// A kernel with a number in its manifest is built when it is launched, with what is known of that launch.
#pragma once

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// `kernel` has no handle of its own. Which variant a launch gets depends only on the launches before it.
BuiltKernel& variant_for(BuiltKernel& kernel, const LaunchFacts& facts);

}  // namespace cu2cl::runtime
