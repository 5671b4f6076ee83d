// In CUDA and in OpenCL, an integer division by zero gives some value. Intel's FPGA emulator lets the processor trap.
#pragma once

namespace cu2cl::runtime {

/// From now on, a kernel goes on after such a division. One in the program's own code traps as before.
void survive_division_traps();

}  // namespace cu2cl::runtime
