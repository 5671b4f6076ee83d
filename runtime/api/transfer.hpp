// What the calls for copies share with the nodes for them.
#pragma once

#include <cu2cl/runtime_types.h>

#include "core/textures/arrays.hpp"

namespace cu2cl::runtime {

Copy box_copy(Arrays& arrays, const cu2clMemcpy3DParms* parameters);

}  // namespace cu2cl::runtime
