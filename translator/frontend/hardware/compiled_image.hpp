// Where the reading of an image passes from Clang to LLVM.
#pragma once

#include "frontend/hardware.hpp"

namespace llvm {
class Module;
}

namespace cu2cl::frontend {

/// The address space in which a channel is read and written.
inline constexpr unsigned channel_space = 9;

/// Completes the kernels, of which the declarations have told what they can.
void examine_kernels(llvm::Module& module, std::vector<KernelHardware>& kernels);

}  // namespace cu2cl::frontend
