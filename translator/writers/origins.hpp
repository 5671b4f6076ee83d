// What lets a hardware report find the CUDA line of code in a form, also after the form has been edited.
#pragma once

#include "format/manifest.hpp"
#include "writers/writer.hpp"

namespace cu2cl::writers {

/// The assignments, atomics and tests of loops in a kernel and its helpers, as the writer spells them.
std::vector<format::CodeOrigin> origins_in(const ir::Kernel& kernel, const Writer& writer);

}  // namespace cu2cl::writers
