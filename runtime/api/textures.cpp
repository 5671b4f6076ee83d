// The API for texture and surface objects and references.
#include <cu2cl/runtime.h>

#include "api/runtime.hpp"

using namespace cu2cl::runtime;

namespace {

const cu2clTextureDesc no_sampling{};

/// `part` is the member of the view by which the program knows it.
template <class Name>
cu2clError_t create(Name* name, Name cu2clTextureView::* part, const cu2clResourceDesc* resource,
                    const cu2clTextureDesc* sampling, const void* view) {
    return api_call([&](Runtime& state) {
        require(resource != nullptr && sampling != nullptr && view == nullptr,
                "a description is null, or a view is given");
        Name& created = output(name);
        created = state.textures.create({*resource, *sampling}, state.devices.own()).*part;
    });
}

template <class Describe>
cu2clError_t bind(size_t* offset, const cu2clTextureReference* reference, Describe describe) {
    return api_call([&](Runtime& state) {
        state.registry.variable_at(reference);
        state.textures.bind(reference, describe());
        if (offset != nullptr) *offset = 0;
    });
}

const cu2clChannelFormatDesc& format_at(const cu2clChannelFormatDesc* format) {
    require(format != nullptr, "the format is null");
    return *format;
}

}  // namespace

cu2clError_t cu2clCreateTextureHandle(cu2clTextureHandle_t* handle, const cu2clResourceDesc* resource,
                                      const cu2clTextureDesc* sampling, const void* view) {
    return create(handle, &cu2clTextureView::handle, resource, sampling, view);
}

cu2clError_t cu2clDestroyTextureHandle(cu2clTextureHandle_t handle) {
    return release_call([&](Runtime& state) { state.textures.destroy(handle); });
}

cu2clError_t cu2clGetTextureHandleResourceDesc(cu2clResourceDesc* resource, cu2clTextureHandle_t handle) {
    return api_call([&](Runtime& state) { output(resource) = state.textures.description_of(handle).resource; });
}

cu2clError_t cu2clGetTextureHandleTextureDesc(cu2clTextureDesc* sampling, cu2clTextureHandle_t handle) {
    return api_call([&](Runtime& state) { output(sampling) = state.textures.description_of(handle).sampling; });
}

cu2clError_t cu2clCreateSurfaceHandle(cu2clSurfaceHandle_t* handle, const cu2clResourceDesc* resource) {
    return cu2clCreateTextureHandle(handle, resource, &no_sampling, nullptr);
}

cu2clError_t cu2clDestroySurfaceHandle(cu2clSurfaceHandle_t handle) { return cu2clDestroyTextureHandle(handle); }

cu2clError_t cu2clGetSurfaceHandleResourceDesc(cu2clResourceDesc* resource, cu2clSurfaceHandle_t handle) {
    return cu2clGetTextureHandleResourceDesc(resource, handle);
}

cu2clError_t cu2clCreateTextureObject(cu2clTextureObject_t* object, const cu2clResourceDesc* resource,
                                      const cu2clTextureDesc* sampling, const void* view) {
    return create(object, &cu2clTextureView::base, resource, sampling, view);
}

cu2clError_t cu2clDestroyTextureObject(cu2clTextureObject_t object) {
    return release_call([&](Runtime& state) { state.textures.destroy(state.textures.handle_of(object)); });
}

cu2clError_t cu2clGetTextureObjectResourceDesc(cu2clResourceDesc* resource, cu2clTextureObject_t object) {
    return api_call([&](Runtime& state) {
        output(resource) = state.textures.description_of(state.textures.handle_of(object)).resource;
    });
}

cu2clError_t cu2clGetTextureObjectTextureDesc(cu2clTextureDesc* sampling, cu2clTextureObject_t object) {
    return api_call([&](Runtime& state) {
        output(sampling) = state.textures.description_of(state.textures.handle_of(object)).sampling;
    });
}

cu2clError_t cu2clCreateSurfaceObject(cu2clSurfaceObject_t* object, const cu2clResourceDesc* resource) {
    return cu2clCreateTextureObject(object, resource, &no_sampling, nullptr);
}

cu2clError_t cu2clDestroySurfaceObject(cu2clSurfaceObject_t object) { return cu2clDestroyTextureObject(object); }

cu2clError_t cu2clGetSurfaceObjectResourceDesc(cu2clResourceDesc* resource, cu2clSurfaceObject_t object) {
    return cu2clGetTextureObjectResourceDesc(resource, object);
}

cu2clError_t cu2clBindTexture(size_t* offset, const cu2clTextureReference* reference, const void* memory,
                              const cu2clChannelFormatDesc* format, size_t size) {
    return bind(offset, reference, [&] {
        cu2clResourceDesc resource{cu2clResourceTypeLinear, {}};
        resource.res.linear = {const_cast<void*>(memory), format_at(format), size};
        return resource;
    });
}

cu2clError_t cu2clBindTexture2D(size_t* offset, const cu2clTextureReference* reference, const void* memory,
                                const cu2clChannelFormatDesc* format, size_t width, size_t height, size_t pitch) {
    return bind(offset, reference, [&] {
        cu2clResourceDesc resource{cu2clResourceTypePitch2D, {}};
        resource.res.pitch2D = {const_cast<void*>(memory), format_at(format), width, height, pitch};
        return resource;
    });
}

// The array's own format counts, as in CUDA.
cu2clError_t cu2clBindTextureToArray(const cu2clTextureReference* reference, cu2clArray_const_t array,
                                     const cu2clChannelFormatDesc* /*format*/) {
    return bind(nullptr, reference,
                [&] { return cu2clResourceDesc{cu2clResourceTypeArray, {{const_cast<cu2clArray_t>(array)}}}; });
}

cu2clError_t cu2clBindSurfaceToArray(const cu2clTextureReference* reference, cu2clArray_const_t array,
                                     const cu2clChannelFormatDesc* format) {
    return cu2clBindTextureToArray(reference, array, format);
}

cu2clError_t cu2clUnbindTexture(const cu2clTextureReference* reference) {
    return release_call([&](Runtime& state) { state.textures.unbind(reference); });
}
