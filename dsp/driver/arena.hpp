// The DSP's global memory: one block of shared memory that this process and every Hexagon process map.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/system/descriptor.hpp"

namespace cu2cl::dsp {

/// An allocation in the arena, aligned as CUDA's are. Another never starts where it ends.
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

/// From its start to the end of the last block that it has ever had, and a little more.
uint32_t arena_bytes_in_use();

/// Where the DSP sees a byte of the arena.
uint32_t device_address(const std::byte* data);

const system::MemoryFile& arena_file();

}  // namespace cu2cl::dsp
