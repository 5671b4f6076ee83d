// Lets the verify library watch the launches of a full port or of a hybrid program.
// When CU2CL_VERIFY or CU2CL_CAPTURE is set, the runtime loads libcu2cl_verify.so from its own folder at the first
// launch, and takes its hook from cu2cl_create_launch_hook().
#pragma once

#include <cu2cl/internal/program.hpp>

#include <memory>
#include <string>
#include <vector>

namespace cu2cl::runtime {

/// A launch that has passed CUDA's checks and has not run yet. Its functions wait for its stream, and throw Error.
class Launch {
public:
    virtual ~Launch() = default;

    /// Runs the kernel where it is routed.
    virtual void run() = 0;
    /// Runs it on another OpenCL device instead.
    virtual void run_on(Device& other) = 0;
    /// Runs the CUDA original instead. Only if `hybrid`.
    virtual void run_on_cuda() = 0;
    /// The present contents of every allocation that the kernel can reach, by address. Each call gives the same ones.
    virtual std::vector<MemoryImage> read_memory() = 0;

    std::shared_ptr<Program> program;
    /// The form that `device` takes, or the portable one; `kernel` is in its manifest.
    const Form* form = nullptr;
    const KernelInfo* kernel = nullptr;
    Geometry geometry;
    std::vector<Bytes> parameters;
    /// Where it is routed; null for CUDA.
    Device* device = nullptr;
    bool hybrid = false;
    /// The name of the GPU that CUDA runs on. Only if `hybrid`.
    std::string cuda_device;
};

class LaunchHook {
public:
    virtual ~LaunchHook() = default;

    /// Asked once for each launch. One that is not wanted runs as usual, without waiting.
    virtual bool wants(const KernelInfo& kernel) = 0;
    /// Must call one of the run functions, once. An Error that it throws becomes the launch's error.
    /// Calls of both functions are serialised.
    virtual void intercept(Launch& launch) = 0;
};

/// Replaces the hook, which must outlive its use; null removes it.
void set_launch_hook(LaunchHook* hook);

/// The kernels of every module in the program, for checking the names that a user gives.
std::vector<const KernelInfo*> registered_kernels();

}  // namespace cu2cl::runtime

/// Defined by the verify library. The hook is never deleted. If this throws, the program ends with that message.
extern "C" cu2cl::runtime::LaunchHook* cu2cl_create_launch_hook();
