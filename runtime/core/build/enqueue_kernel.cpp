#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/lock.hpp>

#include "core/device/kernel_watch.hpp"

namespace cu2cl::runtime {

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
                      const std::size_t* range, const std::size_t* group, cl_uint waits, const cl_event* wait_list,
                      cl_event* event) {
    const std::scoped_lock lock(runtime_mutex());
    KernelWatch* const watch = KernelWatch::of(queue);
    cl_event own = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel, axes, offset, range, group, waits, wait_list,
                                                 watch != nullptr ? &own : event);
    if (watch == nullptr || status != CL_SUCCESS) return status;
    if (event != nullptr) clRetainEvent(*event = own);
    watch->add(kernel, Handle(own));
    return status;
}

}  // namespace cu2cl::runtime
