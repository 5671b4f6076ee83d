#include "serial_transform.hpp"

#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/library.hpp>

#include <algorithm>

namespace cu2cl::fft {
namespace {

using runtime::check;
using runtime::device_info;

/// Those before it are set for each launch.
constexpr cl_uint first_fixed_argument = 4;

template <class Real>
runtime::Handle<cl_mem> upload(cl_context context, const std::vector<Complex>& values) {
    std::vector<std::complex<Real>> rounded(values.begin(), values.end());
    return runtime::create_buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, rounded.size() * sizeof rounded[0],
                                  rounded.data());
}

}  // namespace

SerialTransform::Built SerialTransform::build(const cu2clNativeQueue& device, bool in_place, int direction) const {
    // A driver may keep some local memory for itself, or for aligning.
    const Machine machine{device_info<cl_uint>(device.device, CL_DEVICE_MAX_COMPUTE_UNITS),
                          device_info<cl_ulong>(device.device, CL_DEVICE_LOCAL_MEM_SIZE) / 8 * 7};
    const GeneratedFft fft = generate_fft(problem_, in_place, direction == CU2CLFFT_INVERSE, machine, "cu2cl_fft");
    cl_program program = nullptr;
    runtime::check_api(cu2clBuildNativeProgram(&program, &device, fft.source.c_str(), ""));
    Built made{fft.passes, {}, runtime::Handle(program), {}};
    const auto keep = [&](runtime::Handle<cl_mem> buffer) {
        return made.buffers.emplace_back(std::move(buffer)).get();
    };
    cl_mem tables = nullptr;
    if (!fft.tables.empty()) {
        tables = keep((problem_.doubles() ? upload<double> : upload<float>)(device.context, fft.tables));
    }
    for (const Pass& pass : made.passes) {
        cl_kernel kernel = made.kernels.emplace_back(runtime::create_kernel(program, pass.kernel)).get();
        cl_uint index = first_fixed_argument;
        const auto set = [&](cl_mem buffer) {
            check(clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffer), "clSetKernelArg");
        };
        for (int buffer = 0; buffer < 2 && pass.buffer_bytes != 0; ++buffer) {
            if (pass.has_local_buffers) {
                check(clSetKernelArg(kernel, index++, pass.buffer_bytes, nullptr), "clSetKernelArg");
            } else {
                set(keep(runtime::create_buffer(device.context, CL_MEM_READ_WRITE, pass.buffer_bytes)));
            }
        }
        if (tables != nullptr) set(tables);
    }
    return made;
}

const SerialTransform::Built& SerialTransform::built(const cu2clNativeQueue& device, bool in_place, int direction) {
    // The kernels of dense complex data are the same either way.
    const std::pair key(in_place && !problem_.works_in_output(true), direction);
    if (!built_.contains(key)) built_.emplace(key, build(device, key.first, direction));
    return built_.at(key);
}

void SerialTransform::enqueue(const cu2clNativeQueue& device, const Operands& operands, int direction) {
    const Built& made = built(device, operands.in_place, direction);
    const auto buffer_and_start = [&](Operand operand) {
        const Location at = operands[operand];
        return std::pair(at.buffer, static_cast<cl_int>(at.offset / problem_.element_bytes(operand)));
    };
    for (std::size_t i = 0; i < made.passes.size(); ++i) {
        const auto [from, from_start] = buffer_and_start(made.passes[i].from);
        const auto [to, to_start] = buffer_and_start(made.passes[i].to);
        runtime::set_arguments(made.kernels[i].get(), from, from_start, to, to_start);
        runtime::enqueue_items(device.queue, made.kernels[i].get(), made.passes[i].groups, 1);
    }
}

}  // namespace cu2cl::fft
