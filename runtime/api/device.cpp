// The API for the device as a whole.
#include <cu2cl/runtime.h>

#include "api/runtime.hpp"
#include "core/device/properties.hpp"
#include "core/streams/stream_capture.hpp"

using namespace cu2cl::runtime;

namespace {

/// The version of CUDA whose behaviour the API follows.
constexpr int cuda_version = 13000;

std::size_t& limit_hint(Runtime& state, cu2clLimit limit) {
    if (static_cast<std::size_t>(limit) >= state.hints.limits.size()) {
        throw Error(cu2clErrorUnsupportedLimit, "the limit is unknown");
    }
    return state.hints.limits[limit];
}

/// For the calls that still work after a kernel has failed.
Device& device_numbered(Runtime& state, int number) {
    state.devices.require_open();
    Device& device = state.devices.own();
    require_device_number(number);
    return device;
}

cu2clDeviceProp properties_numbered(Runtime& state, int number) {
    return properties_of(device_numbered(state, number), state.registry.architecture());
}

}  // namespace

cu2clError_t cu2clGetDeviceCount(int* count) {
    const cu2clError_t status = locked_call([&](Runtime& state) {
        output(count) = 0;
        state.devices.open("");
        *count = 1;
    });
    // The program has been told that there is none, and may do without.
    if (status == cu2clErrorNoDevice) note_failure_seen();
    return status;
}

cu2clError_t cu2clGetDevice(int* device) {
    return locked_call([&](Runtime& state) {
        device_numbered(state, 0);
        output(device) = 0;
    });
}

cu2clError_t cu2clSetDevice(int device) {
    return locked_call([&](Runtime& state) { device_numbered(state, device); });
}

cu2clError_t cu2clChooseDevice(int* device, const cu2clDeviceProp* /*properties*/) { return cu2clGetDevice(device); }

cu2clError_t cu2clGetDeviceProperties(cu2clDeviceProp* properties, int device) {
    return locked_call([&](Runtime& state) { output(properties) = properties_numbered(state, device); });
}

cu2clError_t cu2clDeviceGetAttribute(int* value, cu2clDeviceAttr attribute, int device) {
    return locked_call(
        [&](Runtime& state) { output(value) = attribute_of(properties_numbered(state, device), attribute); });
}

cu2clError_t cu2clDeviceSynchronize() {
    return api_call([](Runtime& state) {
        state.devices.own();
        require_no_stream_capture(state.streams);
        state.streams.wait_for_all();
        state.streams.report();
    });
}

cu2clError_t cu2clDeviceReset() {
    return locked_call([](Runtime& state) {
        if (state.devices.closed) return;
        try {
            state.streams.wait_for_all();
            print_output(state.log.take());
        } catch (const Error& error) {
            // A reset is the way out after failed work, but must not free memory under work that may be pending.
            if (error.code() != cu2clErrorMemoryAllocation) state.reset();
            throw;
        }
        state.reset();
    });
}

cu2clError_t cu2clSetDeviceFlags(unsigned int flags) {
    return api_call([&](Runtime& state) {
        const unsigned schedule = flags & cu2clDeviceScheduleMask;
        require((flags & ~unsigned{cu2clDeviceScheduleMask | cu2clDeviceMapHost | cu2clDeviceLmemResizeToMax}) == 0 &&
                    (schedule & (schedule - 1)) == 0,
                "the device flags are unknown, or name two ways of scheduling");
        state.hints.device_flags = flags;
    });
}

cu2clError_t cu2clGetDeviceFlags(unsigned int* flags) {
    return api_call([&](Runtime& state) { output(flags) = state.hints.device_flags | cu2clDeviceMapHost; });
}

cu2clError_t cu2clDeviceSetLimit(cu2clLimit limit, size_t value) {
    return api_call([&](Runtime& state) {
        // Launches that are still in a backlog were made under the old limit.
        if (!state.streams.backlogs.active().empty()) state.streams.wait_for_all();
        state.resources.set_limit(limit, value);
        limit_hint(state, limit) = value;
        if (limit == cu2clLimitPrintfFifoSize) state.log.set_capacity(value);
    });
}

cu2clError_t cu2clDeviceGetLimit(size_t* value, cu2clLimit limit) {
    return api_call([&](Runtime& state) {
        output(value) = limit == cu2clLimitPrintfFifoSize ? state.log.capacity() : limit_hint(state, limit);
    });
}

cu2clError_t cu2clDeviceSetCacheConfig(cu2clFuncCache config) {
    return api_call([&](Runtime& state) {
        require(config <= cu2clFuncCachePreferEqual, "the cache configuration is unknown");
        state.hints.cache = config;
    });
}

cu2clError_t cu2clDeviceGetCacheConfig(cu2clFuncCache* config) {
    return api_call([&](Runtime& state) { output(config) = state.hints.cache; });
}

cu2clError_t cu2clDeviceSetSharedMemConfig(cu2clSharedMemConfig config) {
    return api_call([&](Runtime&) { require(config <= cu2clSharedMemBankSizeEightByte, "the bank size is unknown"); });
}

cu2clError_t cu2clDeviceGetSharedMemConfig(cu2clSharedMemConfig* config) {
    return api_call([&](Runtime&) { output(config) = cu2clSharedMemBankSizeFourByte; });
}

cu2clError_t cu2clDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return api_call([&](Runtime&) {
        require_device_number(device);
        require_device_number(peer);
        output(can_access) = 0;
    });
}

cu2clError_t cu2clDeviceEnablePeerAccess(int peer, unsigned int /*flags*/) {
    return api_call([&](Runtime&) {
        require_device_number(peer);
        throw Error(cu2clErrorPeerAccessUnsupported, "a program's only device has no peer");
    });
}

cu2clError_t cu2clDeviceDisablePeerAccess(int peer) {
    return api_call([&](Runtime&) {
        require_device_number(peer);
        throw Error(cu2clErrorPeerAccessNotEnabled, "a program's only device has no peer");
    });
}

cu2clError_t cu2clRuntimeGetVersion(int* version) {
    return locked_call([&](Runtime&) { output(version) = cuda_version; });
}

cu2clError_t cu2clDriverGetVersion(int* version) { return cu2clRuntimeGetVersion(version); }

// As in CUDA when no profiler is attached, these do nothing.
cu2clError_t cu2clProfilerStart() { return cu2clSuccess; }
cu2clError_t cu2clProfilerStop() { return cu2clSuccess; }

cu2clError_t cu2clThreadSynchronize() { return cu2clDeviceSynchronize(); }
cu2clError_t cu2clThreadExit() { return cu2clDeviceReset(); }
cu2clError_t cu2clThreadSetLimit(cu2clLimit limit, size_t value) { return cu2clDeviceSetLimit(limit, value); }
cu2clError_t cu2clThreadGetLimit(size_t* value, cu2clLimit limit) { return cu2clDeviceGetLimit(value, limit); }
cu2clError_t cu2clThreadSetCacheConfig(cu2clFuncCache config) { return cu2clDeviceSetCacheConfig(config); }
cu2clError_t cu2clThreadGetCacheConfig(cu2clFuncCache* config) { return cu2clDeviceGetCacheConfig(config); }
