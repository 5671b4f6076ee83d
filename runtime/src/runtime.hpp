// The runtime's state, and the frame around each call of the C API.
#pragma once

#include <cu2cl/runtime_types.h>
#include <cu2cl/internal/hybrid.hpp>

#include <map>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "graph.hpp"
#include "heap.hpp"
#include "kernel_log.hpp"
#include "registry.hpp"
#include "stray_pointers.hpp"
#include "streams.hpp"
#include "textures.hpp"

namespace cu2cl::runtime {

/// What a program can set and read back, and which changes nothing on OpenCL.
struct Hints {
    unsigned device_flags = cu2clDeviceScheduleAuto;
    cu2clFuncCache cache = cu2clFuncCachePreferNone;
    /// By cu2clLimit, with CUDA's defaults. The log keeps its own size.
    std::array<std::size_t, 7> limits{1024, 0, std::size_t{8} << 20U, 2, 2048, 64, 0};
};

/// Guarded by runtime_mutex(). It is never destroyed, so that static constructors and destructors can use it.
struct Runtime {
    /// The program's own device, opened on first use.
    Device& device();
    /// Waits for all work on all devices, as Point::wait() does, even if some of it has failed.
    void wait_for_devices();
    /// Prints what finished kernels have logged, and throws if one, or deferred work, has failed.
    void flush_log();
    /// Destroys all that the program has made but, as in CUDA, pools and their memory.
    void reset();

    void require_open() const;
    /// Also throws after a kernel has failed.
    void require_usable() const;

    std::vector<std::unique_ptr<Device>> devices;
    Device* selected = nullptr;
    Registry registry;
    Heap heap;
    std::optional<Stream> legacy_stream{std::in_place, cu2clStreamDefault, 0};
    HandleTable<Stream, cu2clStream_t> streams;
    HandleTable<Event, cu2clEvent_t> events;
    Graphs graphs;
    Pools pools;
    Textures textures;
    KernelLog log;
    /// For launches outside the program's streams.
    KernelLog side_log;
    StrayPointers strays;
    std::map<Device*, Handle<cl_kernel>> locate_kernels;
    Hints hints;
    /// The failure of a kernel, which every call returns until the device is reset.
    std::atomic<cu2clError_t> sticky_error{cu2clSuccess};
    std::vector<std::function<void()>> closers;
    /// The program is ending, and the devices are closed.
    bool closed = false;
};

Runtime& runtime();

/// Throws inside a host function, where a wait for the lock could deadlock.
void require_outside_host_function();

/// Runs `body(runtime())` under the lock, and turns what it throws into the API's error. It may return a status that is
/// no error, such as cu2clErrorNotReady.
template <class Body>
cu2clError_t locked_call(Body body) noexcept {
    try {
        require_outside_host_function();
        const std::scoped_lock lock(runtime_mutex());
        if constexpr (std::is_void_v<decltype(body(runtime()))>) {
            body(runtime());
            return cu2clSuccess;
        } else {
            return body(runtime());
        }
    } catch (...) {
        return report_current_exception();
    }
}

/// The same, for the calls that need a working device.
template <class Body>
cu2clError_t api_call(Body body) noexcept {
    return locked_call([&](Runtime& state) {
        state.require_usable();
        return body(state);
    });
}

/// For a call that frees something. From a late static destructor it succeeds, since all is freed by then.
template <class Body>
cu2clError_t release_call(Body body) noexcept {
    return locked_call([&](Runtime& state) {
        if (state.closed) return;
        state.require_usable();
        body(state);
    });
}

inline void require(bool condition, const char* otherwise) {
    if (!condition) throw Error(cu2clErrorInvalidValue, otherwise);
}

/// Where a call stores its result.
template <class T>
T& output(T* pointer) {
    require(pointer != nullptr, "the pointer for the result is null");
    return *pointer;
}

/// A program sees one device.
inline void require_device_number(int device) {
    if (device != 0) throw Error(cu2clErrorInvalidDevice, "the only device is number 0; CU2CL_DEVICE selects it");
}

}  // namespace cu2cl::runtime
