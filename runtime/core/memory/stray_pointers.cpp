#include "core/memory/stray_pointers.hpp"

#include <limits>

namespace cu2cl::runtime {
namespace {

/// The DSP has nothing in this range, nor in the one of that size after it.
constexpr Address unmapped_on_dsp = Address{1} << 24U;

alignas(buffer_alignment) std::array<std::byte, buffer_alignment> anchor_bytes;

}  // namespace

StrayPointers::Arguments StrayPointers::divert(Address pointer, Device& device) {
    if (device.limits.address_bits == 32 && pointer > std::numeric_limits<std::uint32_t>::max()) {
        // Cut to 32 bits, it could point into an allocation. cu2cl_convert_address does the same.
        return {nullptr, unmapped_on_dsp + pointer % unmapped_on_dsp};
    }
    if (pointer == 0 || !device.runs_in_this_process()) return {nullptr, pointer};
    Handle<cl_mem>& anchor = anchors_[&device];
    if (!anchor) anchor = create_buffer(device.context(), CL_MEM_USE_HOST_PTR, buffer_alignment, anchor_bytes.data());
    return {anchor.get(), pointer - address_of(anchor_bytes.data())};
}

}  // namespace cu2cl::runtime
