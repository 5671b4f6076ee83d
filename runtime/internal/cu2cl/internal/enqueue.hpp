// The one way in which cu2cl starts a kernel.
#pragma once

#include <cu2cl/internal/opencl.hpp>

namespace cu2cl::runtime {

/// As clEnqueueNDRangeKernel. Some drivers tell only a kernel's own event that it did not run, so this keeps one there,
/// and the next wait for the device fails.
cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
                      const std::size_t* range, const std::size_t* group, cl_uint waits = 0,
                      const cl_event* wait_list = nullptr, cl_event* event = nullptr);

/// `items` work-items along one axis. Throws PortError.
inline void enqueue_items(cl_command_queue queue, cl_kernel kernel, std::size_t items, std::size_t group) {
    check(enqueue_kernel(queue, kernel, 1, nullptr, &items, &group), "clEnqueueNDRangeKernel");
}

}  // namespace cu2cl::runtime
