// CUDA arrays, and the objects and references through which kernels read them. Guarded by runtime_mutex().
#pragma once

#include <cu2cl/textures.h>

#include <map>
#include <optional>

#include "streams.hpp"
#include "transfer.hpp"

namespace cu2cl::runtime {

/// Dense rows in an allocation of its own.
struct Array {
    Address address;
    cu2clChannelFormatDesc format;
    /// As the program gave it, with 0 for the axes that it lacks.
    cu2clExtent extent;
    unsigned flags;

    std::size_t row_bytes() const;
    /// A box whose `x` and width count bytes. Throws if it is not inside.
    Layout box(cu2clPos corner, cu2clExtent size) const;
};

struct TextureDescription {
    cu2clResourceDesc resource;
    cu2clTextureDesc sampling;
};

struct TextureBinding {
    /// The texels, without the settings for sampling them.
    cu2clTextureObject_t memory;
    bool is_linear_memory = false;
    /// The settings that the device has.
    std::optional<cu2clTextureDesc> sent{};
};

struct Textures {
    void clear();

    HandleTable<Array, cu2clArray_const_t> arrays;
    /// By their serial numbers.
    std::map<unsigned, TextureDescription> objects;
    unsigned last_serial = 0;
    std::map<const cu2clTextureReference*, TextureBinding> bindings;
};

/// Throws if no texture can have this format.
std::size_t texel_bytes(const cu2clChannelFormatDesc& format);

/// Gives the device the settings that the program has changed in bound references, ahead of a launch in `stream`.
void send_texture_references(cu2clStream_t stream);

}  // namespace cu2cl::runtime
