#include "core/memory/spacing.hpp"

#include <algorithm>

namespace cu2cl::runtime {
namespace {

/// Of any host.
constexpr std::size_t largest_page = std::size_t{64} << 10U;

}  // namespace

std::size_t least_reach(std::size_t size) { return std::max(size, std::size_t{4} << 20U); }

std::size_t Zone::wanted_reach(std::size_t size) const {
    // A slab is biased by a multiple of its size. Anything else gets less as allocations grow many.
    constexpr std::size_t most_slabs = 4096;
    constexpr std::size_t few = 128;
    const std::size_t by_size = std::min(size, farthest_reach / most_slabs) * most_slabs;
    const std::size_t by_count = farthest_reach * few / (few + allocations_) * few / (few + allocations_);
    // An allocation may keep four times its reach empty, and a part of the zone stays for those that come last.
    const std::size_t budget = (end_ - first_) / 5;
    const std::size_t share = (budget - std::min(budget, reached_)) / 512;
    return std::min(std::max(by_size, by_count), share);
}

std::optional<Address> Zone::fit(const AddressSpace& space, std::size_t size, std::size_t reach) {
    Address from = next_;
    for (int laps = 0; laps < 2;) {
        const auto after = space.all().lower_bound(from);
        const Allocation* below = after != space.all().begin() ? std::prev(after)->second.get() : nullptr;
        const Allocation* above = after != space.all().end() ? after->second.get() : nullptr;
        // Even distances would make allocations meet in the host's caches, and in the 32 bits of a DSP.
        const std::size_t jitter = (from * golden_ratio >> 24U) % (reach / 8);
        const Address earliest = std::max(from + 2 * reach, below != nullptr ? below->end() + 2 * below->reach : 0);
        const Address address = round_up(earliest + jitter + 1, largest_page);
        if (address + size + 2 * reach > end_) {
            from = first_;
            ++laps;
        } else if (above != nullptr && address + size + 2 * std::max(reach, above->reach) >= above->address) {
            from = above->end() + 1;
        } else {
            next_ = address + size + 1;
            return address;
        }
    }
    return std::nullopt;
}

Zone::Place Zone::find_place(const AddressSpace& space, std::size_t size) {
    for (std::size_t wanted = wanted_reach(size);; wanted /= 16) {
        const std::size_t reach = std::max(wanted, least_reach(size));
        if (const std::optional<Address> address = fit(space, size, reach)) return {*address, reach};
        if (reach == least_reach(size)) {
            throw AllocationError("the range of addresses has no room for " + std::to_string(size) + " more bytes");
        }
    }
}

void Zone::add(const Allocation& allocation) {
    if (!contains(allocation.address)) return;
    ++allocations_;
    reached_ += allocation.reach;
}

void Zone::remove(const Allocation& allocation) {
    if (!contains(allocation.address)) return;
    --allocations_;
    reached_ -= allocation.reach;
}

}  // namespace cu2cl::runtime
