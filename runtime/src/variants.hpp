// A kernel of the nvidia or cpu form is built when it is launched, with what is known of that launch.
#pragma once

#include <span>

#include "build.hpp"
#include "memory.hpp"

namespace cu2cl::runtime {

LaunchFacts facts_of(const KernelInfo& kernel, const Geometry& geometry, void* const* parameters,
                     const AddressSpace& space, std::span<Allocation* const> variables);

/// `kernel` has no handle of its own. Which variant a launch gets depends only on the launches before it.
BuiltKernel& variant_for(BuiltKernel& kernel, const LaunchFacts& facts);

}  // namespace cu2cl::runtime
