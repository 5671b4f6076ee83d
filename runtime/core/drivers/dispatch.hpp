// The calls that take a platform. The ICD loader refuses them for a driver that it did not load, so they go straight to
// the driver's table of functions. Every other call goes through the loader, which only follows that table.
#pragma once

#include <cu2cl/native.h>

#include <CL/cl_icd.h>

#include <string>

namespace cu2cl::runtime {

/// Whether the driver follows version 2 of cl_khr_icd, by which the loader makes the table, and so has to load it.
bool needs_loader(cl_platform_id platform);

/// For such a driver, the loader's own functions for the calls that cu2cl makes this way.
const cl_icd_dispatch& dispatch_of(cl_platform_id platform);

/// The file of the platform's driver.
std::string library_of(cl_platform_id platform);

}  // namespace cu2cl::runtime
