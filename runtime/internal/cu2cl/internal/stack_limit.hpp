// For hybrid programs, which set their limits in CUDA.
#pragma once

#include <cstddef>

namespace cu2cl::runtime {

/// As cudaLimitStackSize. Throws Error.
void set_stack_limit(std::size_t bytes);

}  // namespace cu2cl::runtime
