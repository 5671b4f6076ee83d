// A layer over real OpenCL drivers, which counts their handles and can fail their calls. It replaces entries in a
// driver's own table of functions, so it sees the calls of CLBlast and VkFFT too.
#pragma once

#include <cu2cl/native.h>

#include <functional>
#include <string>

namespace cu2cl::test {

/// Call before the platform's devices are opened; two platforms can have it. From then on the process ends with status
/// 4 if a handle is left at exit.
void install_layer(cl_platform_id platform);
/// The same, for the program's own device and the one that CU2CL_ROUTE gives `routed`.
void install_layer();

/// References that were taken and not released.
long driver_handles();

/// Is asked before each call but a release. Any answer but CL_SUCCESS is returned in place of the call.
using FaultPolicy = std::function<cl_int(const char* function)>;
void set_fault_policy(FaultPolicy policy);

struct Fault {
    std::string function;
    cl_int status = CL_SUCCESS;

    explicit operator bool() const { return status != CL_SUCCESS; }
    std::string status_name() const;
};

/// Calls `attempt` again and again, and fails one OpenCL call in each, in both ways that the specification allows any
/// call. Calls are told apart by those before them, so those of a first use get their turn too. After each attempt it
/// calls `judge`, with the driver working; the last time without a fault. Returns the number of faults.
int fail_each_call(const std::function<void()>& attempt, const std::function<void(const Fault&)>& judge);

}  // namespace cu2cl::test
