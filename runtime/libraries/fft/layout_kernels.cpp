#include "layout_kernels.hpp"

#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/library.hpp>

#include <algorithm>
#include <limits>
#include <string>

namespace cu2cl::fft {
namespace {

using runtime::device_info;
using runtime::set_arguments;

constexpr const char* source =
#include "layout.cl.inc"
    ;

bool needs_wide_indices(const Problem& problem) {
    const std::uint64_t bytes = std::max({problem.input(true).bytes(), problem.output(true).bytes(),
                                          product(problem.extents()) * problem.complex_bytes()});
    return bytes > std::numeric_limits<std::uint32_t>::max();
}

runtime::Handle<cl_program> build(const cu2clNativeQueue& device, const Problem& problem) {
    std::string options = problem.doubles() ? "-DDOUBLES=1" : "-DDOUBLES=0";
    options += needs_wide_indices(problem) ? " -DWIDE=1" : " -DWIDE=0";
    cl_program program = nullptr;
    runtime::check_api(cu2clBuildNativeProgram(&program, &device, source, options.c_str()));
    return runtime::Handle<cl_program>(program);
}

runtime::Handle<cl_kernel> create_kernel(cl_program program, const std::string& verb, bool real, bool other_real) {
    return runtime::create_kernel(program, verb + (real ? "_real" : other_real ? "_half_spectrum" : "_complex"));
}

}  // namespace

LayoutKernels::LayoutKernels(const cu2clNativeQueue& device, const Problem& problem)
    : problem_(problem),
      group_size_(std::min<std::size_t>(256, device_info<std::size_t>(device.device, CL_DEVICE_MAX_WORK_GROUP_SIZE))),
      program_(build(device, problem)),
      gather_(create_kernel(program_.get(), "gather", problem.from_real(), problem.to_real())),
      scatter_(create_kernel(program_.get(), "scatter", problem.to_real(), problem.from_real())) {}

void LayoutKernels::gather(cl_command_queue queue, const Array& input, Location from, Location core) const {
    enqueue(gather_.get(), queue, input, from, core, problem_.core_extents());
}

void LayoutKernels::scatter(cl_command_queue queue, const Array& output, Location to, Location core) const {
    enqueue(scatter_.get(), queue, output, to, core, output.real ? problem_.core_extents() : output.extents);
}

void LayoutKernels::enqueue(cl_kernel kernel, cl_command_queue queue, const Array& array, Location data, Location core,
                            const Axes& range) const {
    set_arguments(kernel, data.buffer, cl_ulong{data.offset / array.element_bytes}, array.steps, core.buffer,
                  cl_ulong{core.offset / problem_.complex_bytes()}, range, cl_ulong{problem_.extents()[0]});
    const std::size_t items = (product(range) + group_size_ - 1) / group_size_ * group_size_;
    runtime::enqueue_items(queue, kernel, items, group_size_);
}

}  // namespace cu2cl::fft
