// The word in which grid.sync() counts arrivals. It is a variable of the kernel's module, so launches that share it
// follow each other, as for any memory that they write.
#pragma once

#include "core/modules/registry.hpp"
#include "core/streams/stream.hpp"

namespace cu2cl::runtime {

/// If the kernel has the word, this clears what a failed launch may have left in it.
void reset_grid_barrier(const RegisteredKernel& kernel, Stream& stream);

}  // namespace cu2cl::runtime
