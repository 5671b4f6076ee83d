// Kernels keep indices in floats, as in `point.w = __int_as_float(i)`. As floats those are denormal, and any two would
// be within the tolerance.
#pragma once

#include "compare/measure.hpp"

namespace cu2cl::verify {

/// Retypes as integers the floats, and parts of float vectors, that are denormal in the reference and never normal.
/// The frames must have one layout.
void reveal_hidden_integers(FramePair& frames);

}  // namespace cu2cl::verify
