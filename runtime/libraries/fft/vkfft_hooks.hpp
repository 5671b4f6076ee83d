// Includes vkFFT.h with some of its calls redirected, so that its programs go through the runtime's cache, its handles
// are owned and counted like all others, and it leaves the process's locale alone.
#pragma once

#include <cu2cl/native.h>
#include <cu2cl/internal/opencl.hpp>

#include <clocale>
#include <mutex>
#include <unordered_map>

namespace cu2cl::fft::hooks {

/// The handles of one type that VkFFT holds.
template <class Raw>
class Held {
public:
    static Raw add(Raw raw) {
        const std::scoped_lock lock(instance().mutex_);
        if (raw != nullptr) instance().handles_.emplace(raw, runtime::Handle<Raw>(raw));
        return raw;
    }

    static cl_int release(Raw raw) {
        const std::scoped_lock lock(instance().mutex_);
        instance().handles_.erase(raw);
        return CL_SUCCESS;
    }

private:
    // Never destroyed, because static objects of the program may own plans.
    static Held& instance() {
        static auto* const held = new Held;
        return *held;
    }

    std::mutex mutex_;
    std::unordered_map<Raw, runtime::Handle<Raw>> handles_;
};

inline cl_program build_program(const cu2clNativeQueue& device, const char* source, cl_int* status) {
    cl_program program = nullptr;
    const bool built = cu2clBuildNativeProgram(&program, &device, source, "-w") == cu2clSuccess;
    *status = built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
    return Held<cl_program>::add(program);
}

/// VkFFT sizes its groups to fill the device's limits. It is written for a GPU's; those of a CPU driver are ten times
/// larger, and lead to groups whose private arrays overflow the driver's stack.
inline cl_int limited_device_info(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* needed) {
    const cl_int status = clGetDeviceInfo(device, name, size, value, needed);
    const auto limit = [](auto* reported, unsigned most) { *reported = *reported < most ? *reported : most; };
    if (status == CL_SUCCESS && name == CL_DEVICE_LOCAL_MEM_SIZE) limit(static_cast<cl_ulong*>(value), 64 << 10);
    if (status == CL_SUCCESS && name == CL_DEVICE_MAX_WORK_GROUP_SIZE) limit(static_cast<size_t*>(value), 1024);
    return status;
}

/// VkFFT prints numbers into source code, for which it needs the C locale.
class ThreadLocale {
public:
    ThreadLocale() : plain_(newlocale(LC_ALL_MASK, "C", nullptr)), previous_(uselocale(plain_)) {}
    ~ThreadLocale() {
        uselocale(previous_);
        freelocale(plain_);
    }
    ThreadLocale(const ThreadLocale&) = delete;
    ThreadLocale& operator=(const ThreadLocale&) = delete;

private:
    locale_t plain_;
    locale_t previous_;
};

inline char* keep_locale(int /*category*/, const char* /*name*/) { return nullptr; }

/// The device that this thread is building a plan for.
inline thread_local const cu2clNativeQueue* planning_device = nullptr;

}  // namespace cu2cl::fft::hooks

#define VKFFT_BACKEND 3
#define CU2CL_HELD(Raw) cu2cl::fft::hooks::Held<Raw>
#define clCreateProgramWithSource(context, count, sources, lengths, status) \
    cu2cl::fft::hooks::build_program(*cu2cl::fft::hooks::planning_device, *(sources), status)
#define clBuildProgram(...) CL_SUCCESS
#define clCreateKernel(...) CU2CL_HELD(cl_kernel)::add(clCreateKernel(__VA_ARGS__))
#define clCreateBuffer(...) CU2CL_HELD(cl_mem)::add(clCreateBuffer(__VA_ARGS__))
#define clCreateCommandQueue(...) CU2CL_HELD(cl_command_queue)::add(clCreateCommandQueue(__VA_ARGS__))
#define clReleaseProgram CU2CL_HELD(cl_program)::release
#define clReleaseKernel CU2CL_HELD(cl_kernel)::release
#define clReleaseMemObject CU2CL_HELD(cl_mem)::release
#define clReleaseCommandQueue CU2CL_HELD(cl_command_queue)::release
#define clGetDeviceInfo cu2cl::fft::hooks::limited_device_info
#define setlocale cu2cl::fft::hooks::keep_locale

#include <vkFFT.h>
