// Usage: launch_cost [--json]
// What the runtime adds to a launch: the time of a batch of tiny kernels through it, against the same batch through
// bare clSetKernelArg and clEnqueueNDRangeKernel. The device is that of CU2CL_DEVICE.
#include <cu2cl/native.h>
#include <cu2cl/launch.hpp>
#include <cu2cl/module.hpp>
#include <cu2cl/runtime.hpp>

#include "figures.hpp"
#include "timing.hpp"

static void add_two(int* /*data*/) {}

CU2CL_MODULE(handoff, cu2cl::kernel("add_two", add_two));

namespace {

using cu2cl::bench::median;
using cu2cl::bench::microseconds_of;

constexpr int batch = 200;
constexpr int batches = 201;

bool compare(const char* measure, std::vector<cu2cl::bench::Figure>& figures) {
    int* data = nullptr;
    int* bare_data = nullptr;
    cu2clNativeQueue bare{};
    cl_program program = nullptr;
    cl_mem buffer = nullptr;
    std::size_t offset = 0;
    cu2clMalloc(&data, sizeof(int));
    cu2clMalloc(&bare_data, sizeof(int));
    cu2clGetNativeDevice(&bare, nullptr);
    cu2clGetNativeBuffer(&buffer, &offset, bare_data);
    if (cu2clBuildNativeProgram(&program, &bare, cu2cl_embedded_handoff.forms[0].source, "") != cu2clSuccess)
        return false;
    cl_kernel kernel = clCreateKernel(program, "add_two", nullptr);
    // Without the profiling that the runtime's queues have.
    cl_command_queue queue = clCreateCommandQueue(bare.context, bare.device, 0, nullptr);

    std::vector<double> bare_times;
    std::vector<double> runtime_times;
    for (int round = 0; round < batches; ++round) {
        bare_times.push_back(microseconds_of([&] {
            const std::size_t one = 1;
            for (int i = 0; i < batch; ++i) {
                clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
                clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
            }
            clFinish(queue);
        }));
        runtime_times.push_back(microseconds_of([&] {
            for (int i = 0; i < batch; ++i) cu2cl::launch(add_two, 1, 1)(data);
            cu2clStreamSynchronize(nullptr);
        }));
    }
    clReleaseCommandQueue(queue);
    clReleaseKernel(kernel);
    clReleaseProgram(program);

    figures.push_back({measure, median(runtime_times) / batch, median(bare_times) / batch, "us"});
    int result = 0;
    cu2clMemcpy(&result, data, sizeof result, cu2clMemcpyDeviceToHost);
    return result == 2 * batch * batches;
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<cu2cl::bench::Figure> figures;
    if (!compare("a launch", figures)) return 1;
    for (int i = 0; i < 100000; ++i) {
        void* unused = nullptr;
        if (cu2clMalloc(&unused, 16) != cu2clSuccess) return 1;
    }
    if (!compare("a launch, with 100,000 live allocations", figures)) return 1;
    cu2cl::bench::print_figures(figures, argc, argv);
}
