/* The OpenCL objects behind a ported program, for code that enqueues its own OpenCL work. The runtime keeps ownership
 * of every handle that it hands out, except where a function says otherwise. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <cu2cl/runtime_types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cu2clNativeQueue {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;     /* One for each device, for the life of the program. */
    cl_command_queue queue; /* In order. */
} cu2clNativeQueue;

typedef enum cu2clNativeAccess {
    cu2clNativeRead = 1,
    cu2clNativeWrite = 2, /* What is not written keeps its value. */
    cu2clNativeReadWrite = 3,
} cu2clNativeAccess;

typedef struct cu2clNativeBuffer {
    const void* pointer; /* Anywhere in device, managed or pinned memory. */
    cu2clNativeAccess access;
    cl_mem buffer; /* This and the following are filled in by the runtime. */
    size_t offset; /* Of `pointer` in `buffer`. */
    size_t size;   /* From `pointer` to the end of its allocation. */
} cu2clNativeBuffer;

typedef cl_int (*cu2clNativeWork)(const cu2clNativeQueue* queue, const cu2clNativeBuffer* buffers, void* user_data);

/* Calls `work` before it returns, but after the stream's host functions have, to enqueue commands on `buffers`. They
 * run in the order of `stream` and see the newest bytes, and the memory outlives them. `library` is a name for
 * CU2CL_ROUTE, such as "cufft", or null for the program's device. `work` runs under the runtime's lock and must not
 * throw; anything but CL_SUCCESS from it becomes the call's error. */
cu2clError_t cu2clEnqueueNative(const char* library, cu2clStream_t stream, cu2clNativeBuffer* buffers, size_t count,
                                cu2clNativeWork work, void* user_data);

/* The queue of `stream` on the device of `library`. The stream's later work and synchronisation follow whatever is
 * enqueued there. Unlike cu2clEnqueueNative, this leaves it to the caller to keep other streams off the same buffers.
 */
cu2clError_t cu2clGetNativeQueue(cu2clNativeQueue* queue, const char* library, cu2clStream_t stream);

/* The device of `library`, with a queue that belongs to no stream: for building programs and making buffers. */
cu2clError_t cu2clGetNativeDevice(cu2clNativeQueue* queue, const char* library);

/* The buffer of a cu2clMalloc pointer on the program's device. It holds the newest bytes until a kernel that is routed
 * to another device writes them. */
cu2clError_t cu2clGetNativeBuffer(cl_mem* buffer, size_t* offset, const void* pointer);

/* Builds `source` for the device of `queue`, through the program cache. The caller releases the program. */
cu2clError_t cu2clBuildNativeProgram(cl_program* program, const cu2clNativeQueue* queue, const char* source,
                                     const char* options);

/* The OpenCL objects that cu2cl's libraries hold at present. */
typedef struct cu2clHandleCounts {
    size_t contexts;
    size_t queues;
    size_t buffers;
    size_t programs;
    size_t kernels;
    size_t events;
    size_t total;
} cu2clHandleCounts;

cu2clHandleCounts cu2clGetHandleCounts(void);

#ifdef __cplusplus
}
#endif
