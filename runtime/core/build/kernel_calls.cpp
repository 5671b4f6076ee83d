// Making and starting kernels, for the runtime and all its libraries.
#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/lock.hpp>

#include "core/build/recorder.hpp"
#include "core/device/kernel_watch.hpp"

namespace cu2cl::runtime {

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name) {
    if (Recorder* recorder = Recorder::active()) {
        const std::scoped_lock lock(runtime_mutex());
        program = recorder->program_for(program, name);
    }
    cl_int status = CL_SUCCESS;
    Handle kernel(clCreateKernel(program, name.c_str(), &status));
    check(status, ("creating the kernel " + name).c_str());
    return kernel;
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
                      const std::size_t* range, const std::size_t* group, cl_uint waits, const cl_event* wait_list,
                      cl_event* event) {
    const std::scoped_lock lock(runtime_mutex());
    KernelWatch* const watch = KernelWatch::of(queue);
    Recorder* const recorder = Recorder::active();
    format::ImageKernel* const record = recorder != nullptr ? recorder->prepare_launch(kernel) : nullptr;
    cl_event own = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel, axes, offset, range, group, waits, wait_list,
                                                 watch != nullptr ? &own : event);
    if (record != nullptr && status == CL_SUCCESS) ++record->launches;
    if (watch == nullptr || status != CL_SUCCESS) return status;
    if (event != nullptr) clRetainEvent(*event = own);
    watch->add(kernel, Handle(own));
    return status;
}

}  // namespace cu2cl::runtime
