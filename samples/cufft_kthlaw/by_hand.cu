// The correlator with kthLaw moved to OpenCL by hand. Its spectra live in SharedBuffers, which CUDA and OpenCL take
// turns to use. CU2CL_DEVICE picks the OpenCL device.
#include <cu2cl/interop.hpp>

#include <memory>
#include <type_traits>

#include "stages.cuh"
#include "tracking.h"

using cu2cl::interop::Access;
using cu2cl::interop::SharedBuffer;

const char* source = R"(
__kernel void kthLaw(__global float2* spectrum, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float2 c = spectrum[i];
        float m = pow(length(c), 0.1f), a = atan2(c.y, c.x);
        spectrum[i] = (float2)(m * cos(a), m * sin(a));
    }
})";

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw std::runtime_error(std::string(call) + ": error " + std::to_string(status));
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

Owned<cl_kernel> buildKernel(const cu2clNativeQueue& device) {
    cl_int status = CL_SUCCESS;
    const Owned<cl_program> program(clCreateProgramWithSource(device.context, 1, &source, nullptr, &status),
                                    clReleaseProgram);
    check(status, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program.get(), 1, &device.device, "", nullptr, nullptr));
    Owned<cl_kernel> kernel(clCreateKernel(program.get(), "kthLaw", &status), clReleaseKernel);
    check(status, "clCreateKernel");
    return kernel;
}

class Correlator {
public:
    Correlator(Size size, const Image& target)
        : stages_(size),
          device_(cu2cl::interop::open_queue()),
          kthLaw_(buildKernel(device_)),
          spectrum_(size.area() * sizeof(cufftComplex), device_.queue),
          target_(size.area() * sizeof(cufftComplex), device_.queue) {
        transform(target, target_);
    }

    Point locate(const Image& frame, Image* plane) {
        transform(frame, spectrum_);
        // The target's spectrum is only read, so it comes back to CUDA once.
        return stages_.correlate(spectrum_.cuda<cufftComplex>(), target_.cuda<cufftComplex>(Access::read), plane);
    }

private:
    void transform(const Image& image, SharedBuffer& spectrum) {
        stages_.padAndTransform(image, spectrum.cuda<cufftComplex>(Access::overwrite));

        const cl_mem memory = spectrum.opencl();
        const int n = stages_.points();
        const size_t local = THREADS, global = blocksFor(n) * local;
        CHECK(clSetKernelArg(kthLaw_.get(), 0, sizeof memory, &memory));
        CHECK(clSetKernelArg(kthLaw_.get(), 1, sizeof n, &n));
        CHECK(clEnqueueNDRangeKernel(device_.queue, kthLaw_.get(), 1, nullptr, &global, &local, 0, nullptr, nullptr));
    }

    Stages stages_;
    cu2clNativeQueue device_;
    Owned<cl_kernel> kthLaw_;
    SharedBuffer spectrum_;
    SharedBuffer target_;
};

int main(int argc, char** argv) { return track<Correlator>(argc, argv); }
