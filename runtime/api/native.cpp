// The API of <cu2cl/native.h>.
#include <cu2cl/native.h>

#include <algorithm>
#include <span>

#include "api/runtime.hpp"
#include "base/text.hpp"
#include "core/build/offline.hpp"
#include "core/build/programs.hpp"

using namespace cu2cl::runtime;

namespace {

Device& device_for(Runtime& state, const char* library) {
    if (library == nullptr) return state.devices.own();
    const std::string_view selector = state.registry.routes(false).device_of_library(library);
    return selector.empty() ? device_that_compiles(state.devices, state.devices.own(), library)
                            : state.devices.open(selector);
}

Allocation& allocation_at(Runtime& state, const void* pointer) {
    Allocation* allocation = state.heap.space.containing(address_of(pointer));
    require(allocation != nullptr, "the pointer is not into device, managed or pinned memory");
    return *allocation;
}

/// Such a program has no name but those of its kernels.
std::string label_of(std::string_view source) {
    const std::vector<std::string> words = cu2cl::words_in(source);
    const std::array<std::string_view, 2> opening{"__kernel", "void"};
    const auto name = std::ranges::search(words, opening).end();
    return name != words.end() ? "the program with the kernel " + *name : "a program of the application";
}

}  // namespace

cu2clError_t cu2clEnqueueNative(const char* library, cu2clStream_t stream, cu2clNativeBuffer* buffers, size_t count,
                                cu2clNativeWork work, void* user_data) {
    return api_call([&](Runtime& state) {
        require(work != nullptr && (buffers != nullptr || count == 0), "the work or its buffers are null");
        Queue& queue = state.streams.find(stream).enter(device_for(state, library));
        Operation operation(queue, Operation::Kind::native);
        for (cu2clNativeBuffer& buffer : std::span(buffers, count)) {
            require(buffer.access >= cu2clNativeRead && buffer.access <= cu2clNativeReadWrite, "the access is unknown");
            Allocation& allocation = allocation_at(state, buffer.pointer);
            buffer.buffer = operation.use(allocation, static_cast<Access>(buffer.access)).buffer;
            buffer.offset = allocation.offset_of(address_of(buffer.pointer));
            buffer.size = allocation.end() - address_of(buffer.pointer);
        }
        const cu2clNativeQueue native = queue.device().describe(queue);
        const cl_int status = work(&native, buffers, user_data);
        // Also after a failure, since some of its commands may be in the queue.
        operation.commit();
        check(status, library != nullptr ? library : "the program's own OpenCL work");
        queue.throttle();
    });
}

cu2clError_t cu2clGetNativeQueue(cu2clNativeQueue* queue, const char* library, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        cu2clNativeQueue& result = output(queue);
        Queue& entered = state.streams.find(stream).enter(device_for(state, library));
        entered.exposed = true;
        result = entered.device().describe(entered);
    });
}

cu2clError_t cu2clGetNativeDevice(cu2clNativeQueue* queue, const char* library) {
    return api_call([&](Runtime& state) { output(queue) = side_queue(device_for(state, library)); });
}

cu2clError_t cu2clGetNativeBuffer(cl_mem* buffer, size_t* offset, const void* pointer) {
    return api_call([&](Runtime& state) {
        Allocation& allocation = allocation_at(state, pointer);
        require(!allocation.host_visible(), "managed and pinned memory are reached through cu2clEnqueueNative");
        output(offset) = allocation.offset_of(address_of(pointer));
        allocation.is_exposed = true;
        Operation operation(state.devices.own().side_queue(), Operation::Kind::exclusive);
        output(buffer) = operation.use(allocation, Access::read_write).buffer;
        operation.commit().wait_locked();
    });
}

cu2clError_t cu2clBuildNativeProgram(cl_program* program, const cu2clNativeQueue* queue, const char* source,
                                     const char* options) {
    return api_call([&](Runtime& state) {
        cl_program& result = output(program);
        require(queue != nullptr && source != nullptr, "the queue or the source is null");
        for (const std::unique_ptr<Device>& device : state.devices.all()) {
            if (device->context() != queue->context) continue;
            const Handle<cl_program> built =
                build_program(*device, source, options != nullptr ? options : "", {label_of(source), "program"});
            check(clRetainProgram(built.get()), "clRetainProgram");
            result = built.get();
            return;
        }
        throw Error(cu2clErrorInvalidResourceHandle, "the queue is not one of the runtime's");
    });
}

cu2clHandleCounts cu2clGetHandleCounts() {
    cu2clHandleCounts counts{live_handles<cl_context>(),
                             live_handles<cl_command_queue>(),
                             live_handles<cl_mem>(),
                             live_handles<cl_program>(),
                             live_handles<cl_kernel>(),
                             live_handles<cl_event>(),
                             0};
    counts.total = counts.contexts + counts.queues + counts.buffers + counts.programs + counts.kernels + counts.events;
    return counts;
}
