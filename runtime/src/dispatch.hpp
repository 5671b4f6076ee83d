// The ICD loader refuses platforms that it did not load itself, so calls that take a platform go straight to the
// driver's table of functions. Every other call goes through the loader, which only follows that table.
#pragma once

#include <cu2cl/native.h>

#include <CL/cl_icd.h>

namespace cu2cl::runtime {

inline const cl_icd_dispatch& dispatch_of(cl_platform_id platform) {
    return **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

}  // namespace cu2cl::runtime
