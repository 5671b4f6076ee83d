#pragma once

#include <CL/cl_icd.h>

namespace cu2cl::test {

/// The functions of a driver that is as restricted as TI's.
const cl_icd_dispatch& board_driver();

}  // namespace cu2cl::test
