// An OpenCL device, described as CUDA would describe it.
#pragma once

#include <cu2cl/runtime_types.h>

#include "device.hpp"

namespace cu2cl::runtime {

const cu2clDeviceProp& properties_of(const Device& device);

/// Throws for an unknown attribute.
int attribute_of(const Device& device, cu2clDeviceAttr attribute);

}  // namespace cu2cl::runtime
