// On the board, libOpenCL.so is the driver itself. This gives the test's driver the same names.
#include <cstdint>

#include "../board_driver.hpp"

namespace {

using Word = std::uintptr_t;

}  // namespace

// No call has a floating-point argument or more than 14 words of them, so one signature passes all on.
#define WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n
#define EXPORT(name)                                                                  \
    Word forward_##name(WORDS(Word)) __asm__(#name);                                  \
    Word forward_##name(WORDS(Word)) {                                                \
        const auto entry = reinterpret_cast<void*>(cu2cl::test::board_driver().name); \
        return reinterpret_cast<decltype(&forward_##name)>(entry)(WORDS());           \
    }
#define EXPORT_OBJECT(kind) EXPORT(clRetain##kind) EXPORT(clRelease##kind) EXPORT(clGet##kind##Info)

// clang-format off
EXPORT_OBJECT(Context) EXPORT_OBJECT(CommandQueue) EXPORT_OBJECT(MemObject) EXPORT_OBJECT(Program)
EXPORT_OBJECT(Kernel) EXPORT_OBJECT(Event)
EXPORT(clGetPlatformIDs) EXPORT(clGetPlatformInfo) EXPORT(clGetDeviceIDs) EXPORT(clGetDeviceInfo)
EXPORT(clGetExtensionFunctionAddressForPlatform) EXPORT(clCreateContext) EXPORT(clCreateCommandQueue)
EXPORT(clCreateBuffer) EXPORT(clCreateSubBuffer) EXPORT(clSetMemObjectDestructorCallback)
EXPORT(clCreateProgramWithSource) EXPORT(clCreateProgramWithBinary) EXPORT(clBuildProgram) EXPORT(clGetProgramBuildInfo)
EXPORT(clCreateKernel) EXPORT(clSetKernelArg) EXPORT(clGetKernelArgInfo) EXPORT(clGetKernelWorkGroupInfo)
EXPORT(clWaitForEvents) EXPORT(clGetEventProfilingInfo) EXPORT(clFlush) EXPORT(clFinish) EXPORT(clEnqueueNDRangeKernel)
EXPORT(clEnqueueReadBuffer) EXPORT(clEnqueueWriteBuffer) EXPORT(clEnqueueCopyBuffer) EXPORT(clEnqueueFillBuffer)
EXPORT(clEnqueueReadBufferRect) EXPORT(clEnqueueWriteBufferRect) EXPORT(clEnqueueCopyBufferRect)
EXPORT(clEnqueueMapBuffer) EXPORT(clEnqueueUnmapMemObject) EXPORT(clEnqueueMarker) EXPORT(clEnqueueWaitForEvents)
EXPORT(clEnqueueMarkerWithWaitList) EXPORT(clEnqueueBarrierWithWaitList)
    // clang-format on
