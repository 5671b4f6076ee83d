// Registered memory and `__managed__` variables lie where the program has put them, so the end of one may be the start
// of the next. A device that needs copies of them gets neighbours as parts of one buffer, at the host's distances: then
// it does not matter which of them a pointer is taken to belong to.
#pragma once

#include <map>
#include <vector>

#include "core/memory/address_space.hpp"

namespace cu2cl::runtime {

/// Also half of the widest gap within a cluster.
inline constexpr std::size_t registered_reach = std::size_t{64} << 10U;
/// The strictest that a device asks of a part of a buffer: NVIDIA's.
inline constexpr std::size_t part_alignment = 512;

class Cluster {
public:
    /// Forms the clusters anew around an address at which memory was registered or released.
    static void regroup(const AddressSpace& space, Address address);

    /// In the order of their addresses.
    const std::vector<Allocation*>& members() const { return members_; }
    /// The buffer of one member. Null if the device cannot hold them together.
    Handle<cl_mem> part_for(const Allocation& member, Device& device, std::size_t size);

private:
    std::vector<Allocation*> members_;
    std::map<Device*, Handle<cl_mem>> buffers_;
};

}  // namespace cu2cl::runtime
