// The objects and references through which kernels read arrays and memory. Guarded by runtime_mutex().
#pragma once

#include <map>
#include <optional>

#include "core/modules/registry.hpp"
#include "core/textures/arrays.hpp"
#include "core/transfer/transfers.hpp"

namespace cu2cl::runtime {

struct TextureDescription {
    cu2clResourceDesc resource;
    cu2clTextureDesc sampling;
};

class Textures {
public:
    Textures(const AddressSpace& space, Registry& registry, Transfers& transfers)
        : space_(space), registry_(registry), transfers_(transfers) {}

    cu2clTextureObject_t create(const TextureDescription& description);
    void destroy(const cu2clTextureObject_t& object) { objects_.erase(object.serial); }
    const TextureDescription& description_of(const cu2clTextureObject_t& object) const;

    void bind(const cu2clTextureReference* reference, const cu2clResourceDesc& resource);
    void unbind(const cu2clTextureReference* reference) { bindings_.erase(reference); }
    /// Gives the device the settings that the program has changed in bound references, ahead of a launch in `stream`.
    void send_references(cu2clStream_t stream);
    void clear();

    Arrays arrays;

private:
    struct TextureBinding {
        /// The texels, without the settings for sampling them.
        cu2clTextureObject_t memory;
        bool is_linear_memory = false;
        /// The settings that the device has.
        std::optional<cu2clTextureDesc> sent{};
    };

    std::size_t bytes_from(const void* pointer) const;
    cu2clTextureObject_t texels_of(const cu2clResourceDesc& resource);

    const AddressSpace& space_;
    Registry& registry_;
    Transfers& transfers_;
    /// By their serial numbers.
    std::map<unsigned, TextureDescription> objects_;
    unsigned last_serial_ = 0;
    std::map<const cu2clTextureReference*, TextureBinding> bindings_;
};

}  // namespace cu2cl::runtime
