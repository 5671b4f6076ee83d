// The DSP's global memory: one block of shared memory that this process and every Hexagon process map.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/os.hpp"

namespace cu2cl::dsp {

/// An allocation in the arena, aligned to `buffer_alignment`.
class ArenaBlock {
public:
    /// Throws Error if there is no room.
    explicit ArenaBlock(size_t bytes);
    ArenaBlock(const ArenaBlock&) = delete;
    ArenaBlock& operator=(const ArenaBlock&) = delete;
    ~ArenaBlock();

    std::byte* data() const;

private:
    size_t bytes_;
    size_t offset_;
};

bool is_in_arena(const void* data, size_t bytes);

/// Where the DSP sees a byte of the arena.
uint32_t device_address(const std::byte* data);

const os::Descriptor& arena_file();

}  // namespace cu2cl::dsp
