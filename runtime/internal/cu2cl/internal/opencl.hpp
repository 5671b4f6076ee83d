// Owned, counted OpenCL objects, and OpenCL's errors as exceptions.
#pragma once

#include <cu2cl/native.h>
#include <cu2cl/internal/error.hpp>

#include <atomic>
#include <cstddef>
#include <string>
#include <utility>

namespace cu2cl::runtime {

/// How many handles of this type cu2cl holds.
template <class T>
std::atomic<std::size_t>& live_handles();

void release(cl_context context);
void release(cl_command_queue queue);
void release(cl_mem buffer);
void release(cl_program program);
void release(cl_kernel kernel);
void release(cl_event event);

/// From here on release() does nothing, because the drivers' own static objects are being destroyed.
void abandon_drivers();
bool drivers_abandoned();

/// Owns one reference to an OpenCL object.
template <class T>
class Handle {
public:
    Handle() = default;
    explicit Handle(T adopted) : raw_(adopted) {
        if (raw_ != nullptr) ++live_handles<T>();
    }
    Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        if (raw_ == nullptr) return;
        --live_handles<T>();
        if (!drivers_abandoned()) release(raw_);
    }

    T get() const { return raw_; }
    explicit operator bool() const { return raw_ != nullptr; }

private:
    T raw_ = nullptr;
};

[[noreturn]] void throw_opencl_error(cl_int status, const char* call);
std::string opencl_error_name(cl_int status);
/// The nearest of CUDA's errors.
cu2clError_t opencl_error_code(cl_int status);

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw_opencl_error(status, call);
}

/// Any call may fail in these two ways, which say nothing about its arguments.
inline bool is_shortage(cl_int status) { return status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES; }

/// Whether a query has an answer. A shortage throws, so that it is not taken for the lack of a feature.
inline bool answered(cl_int status) {
    if (is_shortage(status)) throw_opencl_error(status, "a query of the driver");
    return status == CL_SUCCESS;
}

/// clFinish and clWaitForEvents. After a shortage they wait again, since pending commands may use the caller's memory.
cl_int finish(cl_command_queue queue);
cl_int wait_for(cl_event event);

/// 0 if the driver does not know `key`.
template <class T>
T device_info(cl_device_id device, cl_device_info key) {
    T value{};
    return answered(clGetDeviceInfo(device, key, sizeof value, &value, nullptr)) ? value : T{};
}

/// Asks `query(size, text, needed)`, one of the clGet*Info calls, for a string. Empty if it has none.
template <class Query>
std::string query_text(Query query) {
    std::size_t size = 0;
    if (!answered(query(0, nullptr, &size))) return {};
    std::string text(size, '\0');
    if (!answered(query(size, text.data(), nullptr))) return {};
    return text.substr(0, text.find('\0'));
}

std::string device_text(cl_device_id device, cl_device_info key);
bool has_extension(cl_device_id device, const std::string& name);
bool has_doubles(cl_device_id device);
/// An extension's function, or null. Unlike the ICD loader's call, it works for drivers that cu2cl loaded itself.
void* extension_function(cl_device_id device, const char* name);

cl_context context_of(cl_command_queue queue);
std::string kernel_name(cl_kernel kernel);

Handle<cl_kernel> create_kernel(cl_program program, const std::string& name);
Handle<cl_mem> create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host = nullptr);

/// A buffer on memory that another API has exported, by cl_khr_external_memory_opaque_fd. The driver takes over the
/// descriptor, unless it refuses: then the result is empty.
Handle<cl_mem> import_buffer(cl_context context, cl_device_id device, int descriptor, std::size_t size);

/// The alignment that buffers have in kernels, and that host memory needs to back one.
inline constexpr std::size_t buffer_alignment = 128;

/// Tries whether the device of `queue` works directly on the memory of a CL_MEM_USE_HOST_PTR buffer. Drivers may keep
/// a copy instead, and no query tells.
bool works_in_host_memory(cl_context context, cl_command_queue queue);

}  // namespace cu2cl::runtime
