// The library's exported symbols and its dispatch table.
#include <tuple>

#include "driver/objects.hpp"

namespace cu2cl::dsp {
namespace {

/// Converts to any entry point, which then fails with CL_INVALID_OPERATION.
struct Unsupported {
    template <class Result, class... Parameters>
    using Function = Result (*)(Parameters...);

    template <class Result, class... Parameters>
    operator Function<Result, Parameters...>() const {
        return [](Parameters... parameters) -> Result {
            if constexpr (std::is_same_v<Result, cl_int>) {
                return CL_INVALID_OPERATION;
            } else {
                const auto last = std::get<sizeof...(Parameters) - 1>(std::tuple(parameters...));
                if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
                    if (last != nullptr) *last = CL_INVALID_OPERATION;
                }
                return Result();
            }
        };
    }
};

void refuse(auto&... entries) { ((entries = Unsupported{}), ...); }

// Loaders call through the table without looking, so the core calls that the device lacks must not be null.
void add_unsupported_calls(cl_icd_dispatch& t) {
    refuse(t.clCreateImage, t.clCreateImage2D, t.clCreateImage3D, t.clGetImageInfo, t.clEnqueueReadImage,
           t.clEnqueueWriteImage, t.clEnqueueCopyImage, t.clEnqueueCopyImageToBuffer, t.clEnqueueCopyBufferToImage,
           t.clEnqueueMapImage, t.clEnqueueFillImage, t.clGetSupportedImageFormats);
    refuse(t.clCreateSampler, t.clRetainSampler, t.clReleaseSampler, t.clGetSamplerInfo);
    refuse(t.clCompileProgram, t.clLinkProgram, t.clCreateProgramWithBuiltInKernels, t.clEnqueueNativeKernel,
           t.clCreateSubDevices, t.clSetCommandQueueProperty);
    // OpenCL 2.0 and later.
    refuse(t.clCreateCommandQueueWithProperties, t.clCreatePipe, t.clGetPipeInfo, t.clSVMAlloc, t.clSVMFree,
           t.clEnqueueSVMFree, t.clEnqueueSVMMemcpy, t.clEnqueueSVMMemFill, t.clEnqueueSVMMap, t.clEnqueueSVMUnmap,
           t.clCreateSamplerWithProperties, t.clSetKernelArgSVMPointer, t.clSetKernelExecInfo, t.clCloneKernel,
           t.clCreateProgramWithIL, t.clEnqueueSVMMigrateMem, t.clGetDeviceAndHostTimer, t.clGetHostTimer,
           t.clGetKernelSubGroupInfo, t.clSetDefaultDeviceCommandQueue, t.clSetProgramReleaseCallback,
           t.clSetProgramSpecializationConstant, t.clCreateBufferWithProperties, t.clCreateImageWithProperties,
           t.clSetContextDestructorCallback);
}

void* find_function(const char* name) {
    const std::string_view wanted = name != nullptr ? name : "";
    if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(dispatch_table().clGetPlatformIDs);
    if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(dispatch_table().clGetPlatformInfo);
    return nullptr;
}

cl_icd_dispatch make_table() {
    cl_icd_dispatch table{};
    add_platform_calls(table);
    add_context_calls(table);
    add_queue_calls(table);
    add_buffer_calls(table);
    add_transfer_calls(table);
    add_program_calls(table);
    add_kernel_calls(table);
    add_unsupported_calls(table);
    table.clGetExtensionFunctionAddress = find_function;
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char* name) {
        return find_function(name);
    };
    return table;
}

}  // namespace

const cl_icd_dispatch& dispatch_table() {
    static const cl_icd_dispatch table = make_table();
    return table;
}

}  // namespace cu2cl::dsp

// Loaders differ in which of these they look up by name.

void* clGetExtensionFunctionAddress(const char* name) { return cu2cl::dsp::find_function(name); }

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
    return cu2cl::dsp::dispatch_table().clGetPlatformIDs(capacity, platforms, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void* data, size_t* size) {
    return cu2cl::dsp::dispatch_table().clGetPlatformInfo(platform, name, capacity, data, size);
}
