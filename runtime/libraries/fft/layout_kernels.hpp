// Enqueues the kernels of layout.cl.
#pragma once

#include <cu2cl/internal/opencl.hpp>

#include "problem.hpp"
#include "transform.hpp"

namespace cu2cl::fft {

class LayoutKernels {
public:
    LayoutKernels(const cu2clNativeQueue& device, const Problem& problem);

    void gather(cl_command_queue queue, const Array& input, Location from, Location core) const;
    void scatter(cl_command_queue queue, const Array& output, Location to, Location core) const;

private:
    void enqueue(cl_kernel kernel, cl_command_queue queue, const Array& array, Location data, Location core,
                 const Axes& range) const;

    Problem problem_;
    std::size_t group_size_;
    runtime::Handle<cl_program> program_;
    runtime::Handle<cl_kernel> gather_;
    runtime::Handle<cl_kernel> scatter_;
};

}  // namespace cu2cl::fft
