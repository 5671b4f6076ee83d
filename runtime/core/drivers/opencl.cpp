#include <cu2cl/internal/opencl.hpp>

#include <array>
#include <cstdint>

#include "core/drivers/dispatch.hpp"

namespace cu2cl::runtime {
namespace {

std::atomic<bool> abandoned{false};

struct KnownError {
    cl_int status;
    const char* name;
    cu2clError_t code;
};

#define CU2CL_ROW(status, code) {status, #status, code}
constexpr KnownError known_errors[] = {
    CU2CL_ROW(CL_DEVICE_NOT_FOUND, cu2clErrorNoDevice),
    CU2CL_ROW(CL_DEVICE_NOT_AVAILABLE, cu2clErrorDevicesUnavailable),
    CU2CL_ROW(CL_COMPILER_NOT_AVAILABLE, cu2clErrorNoKernelImageForDevice),
    CU2CL_ROW(CL_MEM_OBJECT_ALLOCATION_FAILURE, cu2clErrorMemoryAllocation),
    CU2CL_ROW(CL_OUT_OF_RESOURCES, cu2clErrorMemoryAllocation),
    CU2CL_ROW(CL_OUT_OF_HOST_MEMORY, cu2clErrorMemoryAllocation),
    CU2CL_ROW(CL_PROFILING_INFO_NOT_AVAILABLE, cu2clErrorNotSupported),
    CU2CL_ROW(CL_MEM_COPY_OVERLAP, cu2clErrorInvalidValue),
    CU2CL_ROW(CL_BUILD_PROGRAM_FAILURE, cu2clErrorInvalidKernelImage),
    CU2CL_ROW(CL_MAP_FAILURE, cu2clErrorMapBufferObjectFailed),
    CU2CL_ROW(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, cu2clErrorLaunchFailure),
    CU2CL_ROW(CL_INVALID_VALUE, cu2clErrorInvalidValue),
    CU2CL_ROW(CL_INVALID_DEVICE, cu2clErrorInvalidDevice),
    CU2CL_ROW(CL_INVALID_CONTEXT, cu2clErrorInvalidResourceHandle),
    CU2CL_ROW(CL_INVALID_COMMAND_QUEUE, cu2clErrorLaunchFailure),
    CU2CL_ROW(CL_INVALID_MEM_OBJECT, cu2clErrorInvalidValue),
    CU2CL_ROW(CL_INVALID_BINARY, cu2clErrorInvalidKernelImage),
    CU2CL_ROW(CL_INVALID_BUILD_OPTIONS, cu2clErrorInvalidKernelImage),
    CU2CL_ROW(CL_INVALID_KERNEL_NAME, cu2clErrorInvalidDeviceFunction),
    CU2CL_ROW(CL_INVALID_ARG_INDEX, cu2clErrorInvalidDeviceFunction),
    CU2CL_ROW(CL_INVALID_ARG_VALUE, cu2clErrorInvalidDeviceFunction),
    CU2CL_ROW(CL_INVALID_ARG_SIZE, cu2clErrorInvalidDeviceFunction),
    CU2CL_ROW(CL_INVALID_KERNEL_ARGS, cu2clErrorInvalidDeviceFunction),
    CU2CL_ROW(CL_INVALID_WORK_GROUP_SIZE, cu2clErrorLaunchOutOfResources),
    CU2CL_ROW(CL_INVALID_WORK_ITEM_SIZE, cu2clErrorInvalidConfiguration),
    CU2CL_ROW(CL_INVALID_GLOBAL_WORK_SIZE, cu2clErrorInvalidConfiguration),
    CU2CL_ROW(CL_INVALID_OPERATION, cu2clErrorNotSupported),
    CU2CL_ROW(CL_INVALID_BUFFER_SIZE, cu2clErrorMemoryAllocation),
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", cu2clErrorNoDevice},
    {-9999, "an illegal address in a kernel", cu2clErrorIllegalAddress},
};
#undef CU2CL_ROW

const KnownError* find_error(cl_int status) {
    for (const KnownError& error : known_errors) {
        if (error.status == status) return &error;
    }
    return nullptr;
}

cl_platform_id platform_of(cl_device_id device) {
    cl_platform_id platform = nullptr;
    check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr), "clGetDeviceInfo");
    return platform;
}

}  // namespace

template <class T>
std::atomic<std::size_t>& live_handles() {
    static std::atomic<std::size_t> count{0};
    return count;
}
template std::atomic<std::size_t>& live_handles<cl_context>();
template std::atomic<std::size_t>& live_handles<cl_command_queue>();
template std::atomic<std::size_t>& live_handles<cl_mem>();
template std::atomic<std::size_t>& live_handles<cl_program>();
template std::atomic<std::size_t>& live_handles<cl_kernel>();
template std::atomic<std::size_t>& live_handles<cl_event>();

void release(cl_context context) { clReleaseContext(context); }
void release(cl_command_queue queue) { clReleaseCommandQueue(queue); }
void release(cl_mem buffer) { clReleaseMemObject(buffer); }
void release(cl_program program) { clReleaseProgram(program); }
void release(cl_kernel kernel) { clReleaseKernel(kernel); }
void release(cl_event event) { clReleaseEvent(event); }

void abandon_drivers() { abandoned = true; }
bool drivers_abandoned() { return abandoned; }

std::string opencl_error_name(cl_int status) {
    const KnownError* error = find_error(status);
    return error != nullptr ? error->name : "OpenCL error " + std::to_string(status);
}

cu2clError_t opencl_error_code(cl_int status) {
    const KnownError* error = find_error(status);
    return error != nullptr ? error->code : cu2clErrorUnknown;
}

void throw_opencl_error(cl_int status, const char* call) {
    throw PortError(opencl_error_code(status), std::string(call) + " failed with " + opencl_error_name(status));
}

cl_int finish(cl_command_queue queue) {
    const cl_int status = clFinish(queue);
    if (!is_shortage(status)) return status;
    const cl_int again = clFinish(queue);
    // Drivers also report a failed kernel as a lack of resources, and need not repeat it.
    return status == CL_OUT_OF_HOST_MEMORY ? again : status;
}

cl_int wait_for(cl_event event) {
    const cl_int status = clWaitForEvents(1, &event);
    return is_shortage(status) ? clWaitForEvents(1, &event) : status;
}

std::string device_text(cl_device_id device, cl_device_info key) {
    return query_text([&](std::size_t size, char* text, std::size_t* needed) {
        return clGetDeviceInfo(device, key, size, text, needed);
    });
}

bool has_extension(cl_device_id device, const std::string& name) {
    return (" " + device_text(device, CL_DEVICE_EXTENSIONS) + " ").find(" " + name + " ") != std::string::npos;
}

bool has_doubles(cl_device_id device) {
    return device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0 ||
           has_extension(device, "cl_khr_fp64");
}

void* extension_function(cl_device_id device, const char* name) {
    cl_platform_id platform = platform_of(device);
    return dispatch_of(platform).clGetExtensionFunctionAddressForPlatform(platform, name);
}

Handle<cl_mem> import_buffer(cl_context context, cl_device_id device, int descriptor, std::size_t size) {
    // From OpenCL 3.0 and the extension, which the 1.2 headers leave out.
    using Create = cl_mem (*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t, void*, cl_int*);
    constexpr cl_ulong opaque_descriptor = 0x2060;
    constexpr cl_ulong device_list = 0x2051;
    const std::array<cl_ulong, 6> properties{
        opaque_descriptor, static_cast<cl_ulong>(descriptor), device_list, reinterpret_cast<cl_ulong>(device), 0, 0};
    const auto create = reinterpret_cast<Create>(dispatch_of(platform_of(device)).clCreateBufferWithProperties);
    return Handle(create(context, properties.data(), CL_MEM_READ_WRITE, size, nullptr, nullptr));
}

cl_context context_of(cl_command_queue queue) {
    cl_context context = nullptr;
    check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr),
          "clGetCommandQueueInfo");
    return context;
}

std::string kernel_name(cl_kernel kernel) {
    return query_text([&](std::size_t size, char* text, std::size_t* needed) {
        return clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, text, needed);
    });
}

Handle<cl_mem> create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host) {
    cl_int status = CL_SUCCESS;
    Handle<cl_mem> buffer(clCreateBuffer(context, flags, size, host, &status));
    if (status != CL_SUCCESS) {
        throw_opencl_error(status, ("creating a buffer of " + std::to_string(size) + " bytes").c_str());
    }
    return buffer;
}

bool works_in_host_memory(cl_context context, cl_command_queue queue) {
    // No better aligned than real memory has to be. A copy between buffers runs on the device, like a kernel.
    alignas(2 * buffer_alignment) std::array<volatile std::uint32_t, buffer_alignment / 2> words{};
    volatile std::uint32_t* const host = &words[buffer_alignment / sizeof(std::uint32_t)];
    constexpr std::size_t word = sizeof(std::uint32_t);
    const Handle<cl_mem> buffer =
        create_buffer(context, CL_MEM_USE_HOST_PTR, 3 * word, const_cast<std::uint32_t*>(host));
    for (const std::uint32_t value : {1U, 2U}) {
        host[0] = value;
        check(clEnqueueCopyBuffer(queue, buffer.get(), buffer.get(), 0, 2 * word, word, 0, nullptr, nullptr),
              "clEnqueueCopyBuffer");
        check(finish(queue), "clFinish");
        if (host[2] != value) return false;
    }
    return true;
}

}  // namespace cu2cl::runtime
