#include "stray_pointers.hpp"

#include "heap.hpp"

namespace cu2cl::runtime {
namespace {

/// Pointers keep their distances within one stretch, and there is one more on each side for what kernels add to them.
constexpr std::size_t stretch = std::size_t{1} << 30U;

}  // namespace

StrayPointers::Arguments StrayPointers::divert(Address pointer, Device& device) {
    if (pointer == 0 || device.simulated || device.nvidia || !device.shares_host_memory()) return {nullptr, pointer};
    if (!pages_) pages_ = std::make_unique<system::UntouchedPages>(3 * stretch);
    if (pages_->start() == nullptr) return {nullptr, pointer};
    Handle<cl_mem>& anchor = anchors_[&device];
    if (!anchor) anchor = create_buffer(device.context(), CL_MEM_USE_HOST_PTR, buffer_alignment, pages_->start());
    if (!is_device_address(pointer)) return {anchor.get(), pointer - address_of(pages_->start())};
    diverted_ = true;
    return {anchor.get(), stretch + pointer % stretch};
}

void StrayPointers::launched(Point point) {
    if (!std::exchange(diverted_, false)) return;
    std::erase_if(pending_, [&](const Point& earlier) { return earlier.queue == point.queue; });
    pending_.push_back(point);
}

bool StrayPointers::followed() {
    if (pending_.empty()) return false;
    std::erase_if(pending_, [](const Point& point) { return point.known_reached(); });
    return pages_->touched();
}

}  // namespace cu2cl::runtime
