// What the libraries on top of the runtime share: work in stream order that may throw, and that may become part of a
// graph.
#pragma once

#include <cu2cl/native.h>
#include <cu2cl/internal/opencl.hpp>
#include <cu2cl/internal/traits.hpp>

#include <functional>
#include <span>

namespace cu2cl::runtime {

/// If `stream` is in a stream capture, makes `work` a node of its graph and returns true. Each launch of the graph then
/// calls it, outside the runtime's lock, with the stream to work in. It fails by throwing an Error. Behind a host
/// function that has not returned, it is kept for one such call in the same way.
bool postpone_library_call(cu2clStream_t stream, std::function<void(cu2clStream_t)> work);

/// Throws the Error that made a call of the C API fail.
void check_api(cu2clError_t status);

bool is_out_of_memory(const std::exception& failure);

/// cu2clEnqueueNative for an `action` that may throw.
void enqueue_native(const char* library, cu2clStream_t stream, std::span<cu2clNativeBuffer> buffers,
                    const std::function<void(const cu2clNativeQueue&)>& action);

/// A kernel of a library's own, built on first use and kept until the devices close. Call it inside enqueue_native(),
/// which keeps other threads off the kernel. `source` must be static.
cl_kernel library_kernel(const cu2clNativeQueue& device, const char* source, const std::string& options,
                         const char* name);

template <class... Values>
void set_arguments(cl_kernel kernel, const Values&... values) {
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    (check(clSetKernelArg(kernel, index++, sizeof(Values), &values), "clSetKernelArg"), ...);
}

/// Of a device that the runtime has opened.
const DriverTraits& traits_of(cl_device_id device);

/// The device that CU2CL_ROUTE names for a library, or else the program's own, whether or not it can compile.
struct LibraryHome {
    DriverTraits traits;
    bool is_routed = false;
};
LibraryHome home_of(const char* library);

bool in_one_allocation(const void* first, const void* second);

/// A stream for a library's preparations, which the program's streams neither hold nor draw into a stream capture.
class SideStream {
public:
    SideStream();
    ~SideStream();
    SideStream(const SideStream&) = delete;
    SideStream& operator=(const SideStream&) = delete;

    cu2clStream_t get() const { return stream_; }

private:
    cu2clStream_t stream_ = nullptr;
};

/// Device memory for the work that is enqueued while it lives.
class Scratch {
public:
    explicit Scratch(std::size_t bytes);
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    void* get() const { return memory_; }

private:
    void* memory_ = nullptr;
};

}  // namespace cu2cl::runtime
