// What it costs to pass a frame from a CUDA kernel to an OpenCL kernel and back, in four ways, side by side.
// The OpenCL device is that of CU2CL_DEVICE. Each way's result is checked.
#include <cu2cl/interop.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <stdexcept>

#include "timing.hpp"

__global__ void add_one(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
__global__ void add_two(int* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 2; }

CU2CL_MODULE(handoff, cu2cl::kernel("add_two", add_two));

namespace {

namespace interop = cu2cl::interop;
using cu2cl::bench::median;
using cu2cl::bench::microseconds_of;

constexpr std::size_t block = 256;
constexpr int warm_up = 5;
constexpr int frames = 41;

void check(int status, const char* what) {
    if (status != 0) throw std::runtime_error(std::string(what) + " failed with " + std::to_string(status));
}

template <class T, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<T>, std::integral_constant<decltype(release), release>>;

class Handoff {
public:
    explicit Handoff(std::size_t bytes) : bytes_(bytes), count_(bytes / sizeof(int)), opencl_(interop::open_queue()) {
        cl_program program = nullptr;
        check(cu2clBuildNativeProgram(&program, &opencl_, cu2cl_embedded_handoff.forms[0].source, ""), "the build");
        kernel_.reset(clCreateKernel(program, "add_two", nullptr));
        clReleaseProgram(program);
    }

    /// What people write: everything is allocated, copied and freed in every frame.
    double by_hand() {
        return on_plain_memory([&](int* data) {
            const Owned<void*, std::free> host(std::malloc(bytes_));
            check(cudaMemcpy(host.get(), data, bytes_, cudaMemcpyDeviceToHost), "cudaMemcpy");
            const Owned<cl_mem, clReleaseMemObject> buffer(
                clCreateBuffer(opencl_.context, CL_MEM_USE_HOST_PTR, bytes_, host.get(), nullptr));
            check(
                clEnqueueWriteBuffer(opencl_.queue, buffer.get(), CL_TRUE, 0, bytes_, host.get(), 0, nullptr, nullptr),
                "a write");
            run_opencl(buffer.get());
            check(clEnqueueReadBuffer(opencl_.queue, buffer.get(), CL_TRUE, 0, bytes_, host.get(), 0, nullptr, nullptr),
                  "a read");
            check(cudaMemcpy(data, host.get(), bytes_, cudaMemcpyHostToDevice), "cudaMemcpy");
        });
    }

    double routed() {
        return on_plain_memory([&](int* data) { interop::launch(add_two, count_ / block, block)(data); });
    }

    /// 0 if the device cannot share in this way.
    double shared(interop::Sharing sharing) {
        interop::SharedBuffer buffer(bytes_, sharing);
        if (sharing == interop::Sharing::automatic && buffer.sharing() != interop::Sharing::external) return 0;
        return measure(buffer.cuda<int>(), [&](int*) {
            run_opencl(buffer.opencl());
            buffer.cuda();
        });
    }

private:
    using Step = std::function<void(int*)>;

    void run_opencl(cl_mem buffer) {
        check(clSetKernelArg(kernel_.get(), 0, sizeof buffer, &buffer), "clSetKernelArg");
        check(clEnqueueNDRangeKernel(opencl_.queue, kernel_.get(), 1, nullptr, &count_, &block, 0, nullptr, nullptr),
              "a launch");
    }

    double on_plain_memory(const Step& there_and_back) {
        void* data = nullptr;
        check(cudaMalloc(&data, bytes_), "cudaMalloc");
        const Owned<void*, cudaFree> owner(data);
        check(cudaMemset(data, 0, bytes_), "cudaMemset");
        return measure(static_cast<int*>(data), there_and_back);
    }

    double measure(int* data, const Step& there_and_back) {
        std::vector<double> times;
        for (int frame = 0; frame < warm_up + frames; ++frame) {
            const double time = microseconds_of([&] {
                add_one<<<count_ / block, block>>>(data);
                there_and_back(data);
                check(cudaDeviceSynchronize(), "the frame");
            });
            if (frame >= warm_up) times.push_back(time);
        }
        std::vector<int> result(count_);
        check(cudaMemcpy(result.data(), data, bytes_, cudaMemcpyDeviceToHost), "cudaMemcpy");
        check(result != std::vector<int>(count_, 3 * (warm_up + frames)), "the check of the result");
        return median(times);
    }

    std::size_t bytes_;
    std::size_t count_;
    cu2clNativeQueue opencl_;
    Owned<cl_kernel, clReleaseKernel> kernel_;
};

}  // namespace

int main() try {
    std::printf("%-10s %-26s %12s %9s\n", "bytes", "hand-off", "us a frame", "speed-up");
    for (const std::size_t bytes : {std::size_t{640} * 480 * 8, std::size_t{64} << 20U}) {
        Handoff handoff(bytes);
        const double by_hand = handoff.by_hand();
        const auto print = [&](const char* way, double time) {
            if (time != 0) std::printf("%-10zu %-26s %12.0f %8.1fx\n", bytes, way, time, by_hand / time);
        };
        print("by hand", by_hand);
        print("routed launch", handoff.routed());
        print("SharedBuffer, staged", handoff.shared(interop::Sharing::staged));
        print("SharedBuffer, external", handoff.shared(interop::Sharing::automatic));
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
