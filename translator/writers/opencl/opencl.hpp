// Prints a module as OpenCL C 1.2.
#pragma once

#include "writers/writer.hpp"

namespace cu2cl::writers {

const Writer& opencl();

}  // namespace cu2cl::writers
