#include "cached_builds.hpp"

#include <cu2cl/internal/enqueue.hpp>
#include <cu2cl/internal/opencl.hpp>

#include <CL/cl_icd.h>

#include <map>
#include <new>
#include <string>

namespace cu2cl::blas {
namespace {

const cl_icd_dispatch* proxy_functions();

/// Both the context and its queue.
struct DeviceProxy {
    const cl_icd_dispatch* functions = proxy_functions();
    cu2clNativeQueue real{};
};

struct ProgramProxy {
    const cl_icd_dispatch* functions;
    cu2clNativeQueue device;
    std::string source;
    /// Empty until it is built.
    runtime::Handle<cl_program> real{};
    unsigned references = 1;
};

const cu2clNativeQueue& device_of(const void* proxy) { return static_cast<const DeviceProxy*>(proxy)->real; }
ProgramProxy& program_of(cl_program proxy) { return *reinterpret_cast<ProgramProxy*>(proxy); }

cl_context real(cl_context proxy) { return device_of(proxy).context; }
cl_command_queue real(cl_command_queue proxy) { return device_of(proxy).queue; }
cl_program real(cl_program proxy) { return program_of(proxy).real.get(); }

template <auto function, class Result, class Object, class... Rest>
void forward(Result(CL_API_CALL*& entry)(Object, Rest...)) {
    entry = [](Object proxy, Rest... rest) { return function(real(proxy), rest...); };
}

cl_int describe_queue(cl_command_queue queue, cl_command_queue_info key, size_t size, void* value, size_t* needed) {
    const cl_int status = clGetCommandQueueInfo(real(queue), key, size, value, needed);
    if (status == CL_SUCCESS && key == CL_QUEUE_CONTEXT && value != nullptr) *static_cast<void**>(value) = queue;
    return status;
}

cl_program create_program(cl_context context, cl_uint count, const char** texts, const size_t* lengths,
                          cl_int* status) try {
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
        source += lengths != nullptr && lengths[i] != 0 ? std::string_view(texts[i], lengths[i]) : texts[i];
    }
    if (status != nullptr) *status = CL_SUCCESS;
    return reinterpret_cast<cl_program>(new ProgramProxy{proxy_functions(), device_of(context), std::move(source)});
} catch (const std::bad_alloc&) {
    if (status != nullptr) *status = CL_OUT_OF_HOST_MEMORY;
    return nullptr;
}

cl_int build_program(cl_program proxy, cl_uint /*count*/, const cl_device_id* /*devices*/, const char* options,
                     void(CL_CALLBACK* /*notify*/)(cl_program, void*), void* /*data*/) {
    ProgramProxy& program = program_of(proxy);
    cl_program built = nullptr;
    const cu2clError_t status = cu2clBuildNativeProgram(&built, &program.device, program.source.c_str(), options);
    program.real = runtime::Handle(built);
    if (status == cu2clSuccess) return CL_SUCCESS;
    // The runtime has printed the log, which CLBlast would ask for after CL_BUILD_PROGRAM_FAILURE.
    return status == cu2clErrorMemoryAllocation ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_BINARY;
}

cl_int retain_program(cl_program proxy) {
    ++program_of(proxy).references;
    return CL_SUCCESS;
}

cl_int release_program(cl_program proxy) {
    if (--program_of(proxy).references == 0) delete &program_of(proxy);
    return CL_SUCCESS;
}

/// Every call on these three kinds of object that CLBlast makes.
cl_icd_dispatch make_functions() {
    cl_icd_dispatch table{};
    table.clGetCommandQueueInfo = describe_queue;
    table.clCreateProgramWithSource = create_program;
    table.clBuildProgram = build_program;
    table.clRetainProgram = retain_program;
    table.clReleaseProgram = release_program;
#define CU2CL_FORWARD(name) forward<name>(table.name)
    CU2CL_FORWARD(clCreateBuffer);
    CU2CL_FORWARD(clCreateKernel);
    CU2CL_FORWARD(clCreateProgramWithBinary);
    CU2CL_FORWARD(clEnqueueCopyBuffer);
    CU2CL_FORWARD(clEnqueueReadBuffer);
    CU2CL_FORWARD(clEnqueueWriteBuffer);
    CU2CL_FORWARD(clFinish);
    CU2CL_FORWARD(clFlush);
    CU2CL_FORWARD(clGetContextInfo);
    CU2CL_FORWARD(clGetProgramBuildInfo);
    CU2CL_FORWARD(clGetProgramInfo);
#undef CU2CL_FORWARD
    forward<runtime::enqueue_kernel>(table.clEnqueueNDRangeKernel);
    return table;
}

const cl_icd_dispatch* proxy_functions() {
    static const cl_icd_dispatch table = make_functions();
    return &table;
}

}  // namespace

cl_command_queue queue_with_cached_builds(const cu2clNativeQueue& device) {
    // CLBlast finds its programs by the context's address, so that must last.
    static auto& proxies = *new std::map<cl_context, DeviceProxy>;
    DeviceProxy& proxy = proxies[device.context];
    proxy.real = device;
    return reinterpret_cast<cl_command_queue>(&proxy);
}

}  // namespace cu2cl::blas
