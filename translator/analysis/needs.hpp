// What a kernel needs of a device, beyond the core of OpenCL 1.2.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::analysis {

struct Needs {
    bool doubles = false;
    bool int64_atomics = false;
    /// It subtracts pointers or asks which is greater, and on a DSP they wrap round at 32 bits.
    bool pointer_differences = false;
    bool atomics = false;
    /// Its size follows cudaLimitStackSize.
    bool stack = false;
};

/// The kernel has its entry.
Needs needs_of(const ir::Kernel& kernel);

}  // namespace cu2cl::analysis
