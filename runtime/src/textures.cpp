// The API for texture and surface objects and references.
#include <cu2cl/runtime.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

using Object = cu2clTextureObject_t;

constexpr std::size_t longest_row = std::numeric_limits<int>::max();

std::size_t bytes_from(const void* pointer) {
    const Allocation* allocation = runtime().heap.space.containing(address_of(pointer));
    require(allocation != nullptr, "the texture's memory is not in a live allocation");
    return allocation->end() - address_of(pointer);
}

Object view_of(Address start, const cu2clChannelFormatDesc& format, cu2clExtent extent, std::size_t row_bytes) {
    const auto axis = [](std::size_t size) {
        return static_cast<unsigned>(std::clamp<std::size_t>(size, 1, longest_row));
    };
    Object object = nullptr;
    object.texels = reinterpret_cast<unsigned char*>(start);
    object.extent[0] = extent.width != 0 ? axis(extent.width) : 0;
    object.extent[1] = axis(extent.height);
    object.extent[2] = axis(extent.depth);
    object.row_bytes = static_cast<unsigned>(row_bytes);
    object.kind = static_cast<unsigned char>(format.f);
    object.channel_bytes = static_cast<unsigned char>(format.x / 8);
    object.channels = static_cast<unsigned char>(texel_bytes(format) / object.channel_bytes);
    return object;
}

Object view_of(const cu2clResourceDesc& resource) {
    if (resource.resType == cu2clResourceTypeArray) {
        const Array& array = runtime().textures.arrays.at(resource.res.array.array);
        return view_of(array.address, array.format, array.extent, array.row_bytes());
    }
    if (resource.resType == cu2clResourceTypeLinear) {
        const auto& [start, format, size] = resource.res.linear;
        // CUDA lets the size pass the end of the allocation, and cudaBindTexture's default does.
        return view_of(address_of(start), format, {std::min(size, bytes_from(start)) / texel_bytes(format), 1, 1}, 0);
    }
    require(resource.resType == cu2clResourceTypePitch2D, "the type of the resource is unknown");
    const auto& [start, format, width, height, pitch] = resource.res.pitch2D;
    require(width != 0 && height != 0 && std::max(pitch, height) <= longest_row &&
                width <= pitch / texel_bytes(format) &&
                (height - 1) * pitch + width * texel_bytes(format) <= bytes_from(start),
            "the texture is empty, wider than its pitch, or larger than its allocation");
    return view_of(address_of(start), format, {width, height, 1}, pitch);
}

/// The border is a texel of the texture's own format, widened as kernels widen the others.
unsigned border_channel(const Object& object, float color) {
    if (!object.normalizes) {
        const bool is_half = object.kind == cu2clChannelFormatKindFloat && object.channel_bytes == 2;
        return std::bit_cast<unsigned>(color) & (is_half ? 0xffffe000U : ~0U);
    }
    if (std::isnan(color)) return 0;
    const float levels = object.channel_bytes == 1 ? 256 : 65536;
    if (object.kind == cu2clChannelFormatKindUnsigned) {
        return static_cast<unsigned>(std::clamp(color * levels, 0.0F, levels - 1));
    }
    return static_cast<unsigned>(std::lround(std::clamp(color, -1.0F, 1.0F) * (levels / 2 - 1)));
}

Object with_sampling(Object object, const cu2clTextureDesc& sampling, bool is_linear_memory) {
    if (sampling.sRGB != 0) throw PortError(cu2clErrorNotSupported, "sRGB textures are not supported");
    const bool is_float = object.kind == cu2clChannelFormatKindFloat;
    const bool asks_normalized = sampling.readMode == cu2clReadModeNormalizedFloat;
    object.normalizes = asks_normalized && !is_float && object.channel_bytes < 4;
    object.filters = sampling.filterMode == cu2clFilterModeLinear && !is_linear_memory;
    if (object.filters && !is_float && !object.normalizes) {
        throw Error(cu2clErrorInvalidFilterSetting, "only a texture that is read as floats can be filtered");
    }
    if (asks_normalized && object.channel_bytes == 4) {
        throw Error(cu2clErrorInvalidNormSetting, "only channels of 8 or 16 bits can be read as normalised floats");
    }
    object.scales_coordinates = sampling.normalizedCoords != 0 && !is_linear_memory;
    for (int axis = 0; axis < 3; ++axis) {
        const cu2clTextureAddressMode mode = sampling.addressMode[axis];
        require(static_cast<unsigned>(mode) <= cu2clAddressModeBorder, "an address mode is unknown");
        const bool applies = object.scales_coordinates || mode == cu2clAddressModeBorder;
        object.address_mode[axis] = static_cast<unsigned char>(applies ? mode : cu2clAddressModeClamp);
    }
    for (int i = 0; i < object.channels; ++i) object.border[i] = border_channel(object, sampling.borderColor[i]);
    return object;
}

cu2clError_t create(Object* object, const cu2clResourceDesc* resource, const cu2clTextureDesc* sampling,
                    const void* view) {
    return api_call([&](Runtime& state) {
        require(resource != nullptr && sampling != nullptr && view == nullptr,
                "a description is null, or a view is given");
        output(object) = with_sampling(view_of(*resource), *sampling, resource->resType == cu2clResourceTypeLinear);
        object->serial = ++state.textures.last_serial;
        state.textures.objects[object->serial] = {*resource, *sampling};
    });
}

const TextureDescription& description_of(const Object& object) {
    const auto found = runtime().textures.objects.find(object.serial);
    require(found != runtime().textures.objects.end(), "the object was never created, or is destroyed");
    return found->second;
}

cu2clTextureDesc sampling_of(const cu2clTextureReference& reference) {
    cu2clTextureDesc sampling{};
    std::ranges::copy(reference.addressMode, sampling.addressMode);
    sampling.filterMode = reference.filterMode;
    sampling.readMode = reference.readMode;
    sampling.normalizedCoords = reference.normalized;
    return sampling;
}

bool same_settings(const cu2clTextureDesc& a, const cu2clTextureDesc& b) {
    return std::ranges::equal(a.addressMode, b.addressMode) && a.filterMode == b.filterMode &&
           a.normalizedCoords == b.normalizedCoords;
}

template <class Describe>
cu2clError_t bind(size_t* offset, const cu2clTextureReference* reference, Describe describe) {
    return api_call([&](Runtime& state) {
        state.registry.variable_at(reference);
        const cu2clResourceDesc resource = describe();
        const TextureBinding binding{view_of(resource), resource.resType == cu2clResourceTypeLinear};
        with_sampling(binding.memory, sampling_of(*reference), binding.is_linear_memory);
        state.textures.bindings.insert_or_assign(reference, binding);
        if (offset != nullptr) *offset = 0;
    });
}

const cu2clChannelFormatDesc& format_at(const cu2clChannelFormatDesc* format) {
    require(format != nullptr, "the format is null");
    return *format;
}

}  // namespace

void Textures::clear() {
    arrays.clear();
    objects.clear();
    bindings.clear();
}

void send_texture_references(cu2clStream_t stream) {
    // A copy may let other threads in, so none is made during the search.
    std::vector<std::pair<Address, Object>> changed;
    for (auto& [reference, binding] : runtime().textures.bindings) {
        const cu2clTextureDesc sampling = sampling_of(*reference);
        if (binding.sent && same_settings(*binding.sent, sampling)) continue;
        changed.emplace_back(runtime().registry.variable_at(reference).address + offsetof(cu2clTextureReference, bound),
                             with_sampling(binding.memory, sampling, binding.is_linear_memory));
        binding.sent = sampling;
    }
    for (const auto& [address, object] : changed) {
        copy({address}, {address_of(&object)}, {sizeof object, 1, 1}, cu2clMemcpyHostToDevice, stream,
             Timing::asynchronous);
    }
}

}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clCreateTextureObject(cu2clTextureObject_t* object, const cu2clResourceDesc* resource,
                                      const cu2clTextureDesc* sampling, const void* view) {
    return create(object, resource, sampling, view);
}

cu2clError_t cu2clDestroyTextureObject(cu2clTextureObject_t object) {
    return release_call([&](Runtime& state) { state.textures.objects.erase(object.serial); });
}

cu2clError_t cu2clGetTextureObjectResourceDesc(cu2clResourceDesc* resource, cu2clTextureObject_t object) {
    return api_call([&](Runtime&) { output(resource) = description_of(object).resource; });
}

cu2clError_t cu2clGetTextureObjectTextureDesc(cu2clTextureDesc* sampling, cu2clTextureObject_t object) {
    return api_call([&](Runtime&) { output(sampling) = description_of(object).sampling; });
}

cu2clError_t cu2clCreateSurfaceObject(cu2clSurfaceObject_t* object, const cu2clResourceDesc* resource) {
    const cu2clTextureDesc no_sampling{};
    return create(object, resource, &no_sampling, nullptr);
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
    return release_call([&](Runtime& state) { state.textures.bindings.erase(reference); });
}
