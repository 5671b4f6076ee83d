// Host memory at an address of our choice, with nothing around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace cu2cl::system {

/// Zeroed memory at `address`, which is aligned to a page. Null if that is taken or the system refuses.
std::shared_ptr<void> pages_at(std::uint64_t address, std::size_t size);

}  // namespace cu2cl::system
