// An OpenCL device, described as CUDA would describe it.
#pragma once

#include <cu2cl/runtime_types.h>

#include "core/device/device.hpp"

namespace cu2cl::runtime {

const cu2clDeviceProp& properties_of(const Device& device);

/// As a program sees it whose kernels were compiled for `architecture`: CUDA runs no code on an older GPU than that.
cu2clDeviceProp properties_of(const Device& device, int architecture);

/// Throws for an unknown attribute.
int attribute_of(const cu2clDeviceProp& properties, cu2clDeviceAttr attribute);

}  // namespace cu2cl::runtime
