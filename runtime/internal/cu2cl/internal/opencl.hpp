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

inline void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw_opencl_error(status, call);
}

/// 0 if the driver does not know `key`.
template <class T>
T device_info(cl_device_id device, cl_device_info key) {
    T value{};
    return clGetDeviceInfo(device, key, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

/// Asks `query(size, text, needed)`, one of the clGet*Info calls, for a string. Empty if it fails.
template <class Query>
std::string query_text(Query query) {
    std::size_t size = 0;
    if (query(0, nullptr, &size) != CL_SUCCESS) return {};
    std::string text(size, '\0');
    if (query(size, text.data(), nullptr) != CL_SUCCESS) return {};
    return text.substr(0, text.find('\0'));
}

std::string device_text(cl_device_id device, cl_device_info key);
bool has_extension(cl_device_id device, const std::string& name);
bool has_doubles(cl_device_id device);
/// An extension's function, or null. Unlike the ICD loader's call, it works for drivers that cu2cl loaded itself.
void* extension_function(cl_device_id device, const char* name);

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
