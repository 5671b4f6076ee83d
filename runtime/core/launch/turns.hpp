// Launches whose blocks may wait for each other, in a form that lets them take turns. docs/module-format.md describes
// the buffer in which they are set aside.
#pragma once

#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {

/// How many work-items share the blocks.
unsigned turn_takers(const BuiltKernel& kernel, const Geometry& geometry);

/// With room for as many blocks as any occupancy answer promises.
Handle<cl_mem> create_residents(const BuiltKernel& kernel, const ArgumentInfo& argument, const Geometry& geometry);

}  // namespace cu2cl::runtime
