// The table through which a kernel converts the pointers that it loads and stores.
#pragma once

#include "core/memory/address_space.hpp"
#include "core/memory/operation.hpp"

namespace cu2cl::runtime {

/// Uses every allocation in `operation`, and returns the table of docs/module-format.md.
cl_mem pointer_table(AddressSpace& space, Operation& operation, Access access);

/// The runtime's own kernel, which finds the device's addresses for the pointer table.
cl_kernel locate_kernel(Device& device);

}  // namespace cu2cl::runtime
