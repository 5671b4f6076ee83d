// The API for stream-ordered allocation and its pools.
#include <cu2cl/runtime.h>

#include "api/runtime.hpp"
#include "core/streams/ordered_memory.hpp"

using namespace cu2cl::runtime;

namespace {

bool is_switch(cu2clMemPoolAttr attribute) { return attribute < cu2clMemPoolAttrReleaseThreshold; }

bool is_current_use(cu2clMemPoolAttr attribute) {
    return attribute == cu2clMemPoolAttrReservedMemCurrent || attribute == cu2clMemPoolAttrUsedMemCurrent;
}

void check_attribute(cu2clMemPoolAttr attribute, const void* value) {
    require(attribute >= cu2clMemPoolReuseFollowEventDependencies && attribute <= cu2clMemPoolAttrUsedMemHigh &&
                value != nullptr,
            "the attribute is unknown, or its value is null");
}

}  // namespace

cu2clError_t cu2clMallocAsync(void** pointer, size_t size, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        output(pointer) = nullptr;
        *pointer = allocate_in_stream(state.pools, state.pools.current_pool(), size, state.streams.find(stream));
    });
}

cu2clError_t cu2clMallocFromPoolAsync(void** pointer, size_t size, cu2clMemPool_t pool, cu2clStream_t stream) {
    return api_call([&](Runtime& state) {
        output(pointer) = nullptr;
        *pointer = allocate_in_stream(state.pools, pool, size, state.streams.find(stream));
    });
}

cu2clError_t cu2clMemPoolCreate(cu2clMemPool_t* pool, const cu2clMemPoolProps* properties) {
    return api_call([&](Runtime& state) {
        require(pool != nullptr && properties != nullptr && properties->allocType == cu2clMemAllocationTypePinned &&
                    properties->location.type == cu2clMemLocationTypeDevice,
                "a pool must be of pinned memory on the device");
        require_device_number(properties->location.id);
        *pool = state.pools.all.create(Pool{properties->maxSize});
    });
}

cu2clError_t cu2clMemPoolDestroy(cu2clMemPool_t pool) {
    return release_call([&](Runtime& state) {
        state.pools.all.at(pool);
        require(pool != state.pools.standard, "the default pool cannot be destroyed");
        if (pool == state.pools.current) state.pools.current = nullptr;
        state.pools.all.erase(pool);
    });
}

cu2clError_t cu2clDeviceGetDefaultMemPool(cu2clMemPool_t* pool, int device) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        output(pool) = state.pools.standard_pool();
    });
}

cu2clError_t cu2clDeviceGetMemPool(cu2clMemPool_t* pool, int device) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        output(pool) = state.pools.current_pool();
    });
}

cu2clError_t cu2clDeviceSetMemPool(int device, cu2clMemPool_t pool) {
    return api_call([&](Runtime& state) {
        require_device_number(device);
        state.pools.all.at(pool);
        state.pools.current = pool;
    });
}

cu2clError_t cu2clMemPoolGetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value) {
    return api_call([&](Runtime& state) {
        check_attribute(attribute, value);
        const Pool& found = state.pools.all.at(pool);
        if (is_switch(attribute)) {
            *static_cast<int*>(value) = static_cast<int>(found.attributes[attribute]);
        } else {
            *static_cast<std::uint64_t*>(value) = is_current_use(attribute) ? found.used : found.attributes[attribute];
        }
    });
}

cu2clError_t cu2clMemPoolSetAttribute(cu2clMemPool_t pool, cu2clMemPoolAttr attribute, void* value) {
    return api_call([&](Runtime& state) {
        check_attribute(attribute, value);
        Pool& found = state.pools.all.at(pool);
        const std::uint64_t given =
            is_switch(attribute) ? *static_cast<int*>(value) != 0 : *static_cast<std::uint64_t*>(value);
        const bool is_mark = attribute > cu2clMemPoolAttrReleaseThreshold;
        require(!is_current_use(attribute) && !(is_mark && given != 0), "the attribute cannot be given this value");
        found.attributes[attribute] = is_mark ? found.used : given;
    });
}

cu2clError_t cu2clMemPoolTrimTo(cu2clMemPool_t pool, size_t /*bytes_to_keep*/) {
    return api_call([&](Runtime& state) { state.pools.all.at(pool); });
}
