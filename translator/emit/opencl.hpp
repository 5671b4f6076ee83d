// Prints a module as OpenCL C 1.2.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace cu2cl::emit {

/// The .cl file of a lowered module.
std::string opencl_source(const ir::Module& module);

/// The functions at any stage, in the same notation, for reading while debugging a pass.
std::string dump(const ir::Module& module);

/// What a kernel needs beyond the core of OpenCL 1.2, as the manifest names it.
std::vector<std::string> needs_of(const ir::Module& module, const ir::Kernel& kernel);

}  // namespace cu2cl::emit
