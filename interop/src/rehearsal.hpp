// Only a kernel that runs in this process can have guard pages. So a launch for any other device is first run on the
// CPU, on a copy of its buffers that is then dropped. Guarded by the runtime's lock.
#pragma once

#include "strays.hpp"

namespace cu2cl::interop {

/// Unless CU2CL_REHEARSE is 0.
bool rehearsals_are_on();

/// The spans must be staged, and stay so.
Strayed rehearse(const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry, void* const* parameters,
                 const std::vector<Span>& spans);

}  // namespace cu2cl::interop
