// PoCL and Intel's emulator run kernels on threads of this process, where an invalid access would end the program. It
// ends the work-group instead: the signal's handler returns from the kernel to the driver, and leaves a note.
#pragma once

namespace cu2cl::runtime {

/// Call under runtime_mutex(), before a launch. Faults of any other code go to the program's handler, if it has one.
void install_fault_handlers();
/// Whether that has ever been done.
bool has_fault_handlers();

/// Whether a kernel has made an invalid access since the last call.
bool take_kernel_fault();

}  // namespace cu2cl::runtime
