// PoCL and Intel's emulator run kernels on threads of this process, where an invalid access would end the program. It
// ends the work-group instead: the signal's handler returns from the kernel to the driver, and leaves a note.
#pragma once

#include "device.hpp"

namespace cu2cl::runtime {

/// Whether its kernels are machine code in this process.
bool runs_in_this_process(Device& device);

/// Call before a launch. Faults of any other code go to the handler that the program has set, if any.
void catch_kernel_faults(Device& device);
/// Whether that has ever been done.
bool catches_kernel_faults();

/// Whether a kernel has made an invalid access since the last call.
bool take_kernel_fault();

}  // namespace cu2cl::runtime
