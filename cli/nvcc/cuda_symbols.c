/* CUDA's own symbols, for objects that were compiled against NVIDIA's headers, or with no header at all. Only calls
 * whose arguments are laid out alike in every toolkit are here; any other fails to link. They are hidden, so that a
 * shared library does not offer them to a process that also has NVIDIA's. */
#include <cu2cl/runtime.h>

#define FORWARD_AS(Result, name, parameters, ...) \
    __attribute__((weak, visibility("hidden"))) Result cuda##name parameters { return cu2cl##name(__VA_ARGS__); }
#define FORWARD(name, parameters, ...) FORWARD_AS(cu2clError_t, name, parameters, __VA_ARGS__)

FORWARD(GetLastError, (void), )
FORWARD(PeekAtLastError, (void), )
FORWARD_AS(const char*, GetErrorName, (cu2clError_t error), error)
FORWARD_AS(const char*, GetErrorString, (cu2clError_t error), error)

FORWARD(GetDeviceCount, (int* count), count)
FORWARD(GetDevice, (int* device), device)
FORWARD(SetDevice, (int device), device)
FORWARD(SetDeviceFlags, (unsigned flags), flags)
FORWARD(DeviceGetAttribute, (int* value, cu2clDeviceAttr attribute, int device), value, attribute, device)
FORWARD(DeviceSynchronize, (void), )
FORWARD(DeviceReset, (void), )
FORWARD(ThreadSynchronize, (void), )
FORWARD(ThreadExit, (void), )
FORWARD(DriverGetVersion, (int* version), version)
FORWARD(RuntimeGetVersion, (int* version), version)
FORWARD(ProfilerStart, (void), )
FORWARD(ProfilerStop, (void), )

FORWARD(Malloc, (void** pointer, size_t size), pointer, size)
FORWARD(MallocPitch, (void** pointer, size_t* pitch, size_t width, size_t height), pointer, pitch, width, height)
FORWARD(MallocManaged, (void** pointer, size_t size, unsigned flags), pointer, size, flags)
FORWARD(MallocAsync, (void** pointer, size_t size, cu2clStream_t stream), pointer, size, stream)
FORWARD(MallocHost, (void** pointer, size_t size), pointer, size)
FORWARD(HostAlloc, (void** pointer, size_t size, unsigned flags), pointer, size, flags)
FORWARD(HostRegister, (void* pointer, size_t size, unsigned flags), pointer, size, flags)
FORWARD(HostUnregister, (void* pointer), pointer)
FORWARD(HostGetDevicePointer, (void** device, void* host, unsigned flags), device, host, flags)
FORWARD(Free, (void* pointer), pointer)
FORWARD(FreeAsync, (void* pointer, cu2clStream_t stream), pointer, stream)
FORWARD(FreeHost, (void* pointer), pointer)
FORWARD(MemGetInfo, (size_t* available, size_t* total), available, total)

FORWARD(Memcpy, (void* to, const void* from, size_t size, cu2clMemcpyKind kind), to, from, size, kind)
FORWARD(MemcpyAsync, (void* to, const void* from, size_t size, cu2clMemcpyKind kind, cu2clStream_t stream), to, from,
        size, kind, stream)
FORWARD(Memcpy2D,
        (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
         cu2clMemcpyKind kind),
        to, to_pitch, from, from_pitch, width, height, kind)
FORWARD(Memset, (void* to, int value, size_t size), to, value, size)
FORWARD(MemsetAsync, (void* to, int value, size_t size, cu2clStream_t stream), to, value, size, stream)

FORWARD(StreamCreate, (cu2clStream_t * stream), stream)
FORWARD(StreamCreateWithFlags, (cu2clStream_t * stream, unsigned flags), stream, flags)
FORWARD(StreamDestroy, (cu2clStream_t stream), stream)
FORWARD(StreamQuery, (cu2clStream_t stream), stream)
FORWARD(StreamSynchronize, (cu2clStream_t stream), stream)
FORWARD(StreamWaitEvent, (cu2clStream_t stream, cu2clEvent_t event, unsigned flags), stream, event, flags)
FORWARD(EventCreate, (cu2clEvent_t * event), event)
FORWARD(EventCreateWithFlags, (cu2clEvent_t * event, unsigned flags), event, flags)
FORWARD(EventDestroy, (cu2clEvent_t event), event)
FORWARD(EventRecord, (cu2clEvent_t event, cu2clStream_t stream), event, stream)
FORWARD(EventQuery, (cu2clEvent_t event), event)
FORWARD(EventSynchronize, (cu2clEvent_t event), event)
FORWARD(EventElapsedTime, (float* milliseconds, cu2clEvent_t start, cu2clEvent_t end), milliseconds, start, end)
