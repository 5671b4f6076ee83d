#include "driver/arena.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/system/descriptor.hpp"
#include "base/system/shared_memory.hpp"
#include "common/protocol.hpp"
#include "driver/api.hpp"

namespace cu2cl::dsp {
namespace {

// Smaller free ranges keep their pages, which saves a system call for each small buffer.
constexpr size_t least_discarded_bytes = 1 << 20;
constexpr size_t block_alignment = size_t{2} * buffer_alignment;

struct Arena {
    system::SharedMemory memory{arena_bytes};
    std::mutex mutex;
    std::map<size_t, size_t> free_ranges{{0, arena_bytes}};  // start to end; no two touch
    size_t highest_end = 0;
    size_t free_bytes = global_bytes;
};

// Never destroyed: applications release buffers from their own static destructors.
Arena& arena() {
    static auto* const instance = new Arena;
    return *instance;
}

/// No block starts where another ends, so that a pointer to the end of a buffer belongs to that one.
size_t with_gap(size_t bytes) { return (bytes / block_alignment + 1) * block_alignment; }

}  // namespace

ArenaBlock::ArenaBlock(size_t bytes) : bytes_(bytes) {
    const size_t length = with_gap(bytes);
    const std::lock_guard lock(arena().mutex);
    auto& ranges = arena().free_ranges;
    const auto fit = std::ranges::find_if(ranges, [&](auto range) { return range.second - range.first >= length; });
    require(bytes <= arena().free_bytes && fit != ranges.end(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    auto range = ranges.extract(fit);
    offset_ = range.key();
    range.key() += length;
    arena().free_bytes -= bytes;
    arena().highest_end = std::max(arena().highest_end, range.key());
    if (range.key() != range.mapped()) ranges.insert(std::move(range));
}

ArenaBlock::~ArenaBlock() {
    const std::lock_guard lock(arena().mutex);
    auto& ranges = arena().free_ranges;
    size_t start = offset_, end = offset_ + with_gap(bytes_);
    if (const auto after = ranges.extract(end)) end = after.mapped();
    const auto next = ranges.lower_bound(start);
    if (next != ranges.begin() && std::prev(next)->second == start) start = std::prev(next)->first;
    ranges[start] = end;
    arena().free_bytes += bytes_;
    if (bytes_ >= least_discarded_bytes) arena().memory.discard(start, end - start);
}

std::byte* ArenaBlock::data() const { return arena().memory.data() + offset_; }

bool is_in_arena(const void* data, size_t bytes) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(data) - reinterpret_cast<uintptr_t>(arena().memory.data());
    return offset < arena_bytes && bytes <= arena_bytes - offset;
}

uint32_t arena_bytes_in_use() {
    // A GPU maps memory in such pages, so programs get away with a step over the end.
    constexpr size_t page = 2 << 20;
    const std::lock_guard lock(arena().mutex);
    return static_cast<uint32_t>(std::min<size_t>((arena().highest_end / page + 2) * page, arena_bytes));
}

uint32_t device_address(const std::byte* data) {
    return arena_address + static_cast<uint32_t>(data - arena().memory.data());
}

const system::MemoryFile& arena_file() { return arena().memory.file(); }

}  // namespace cu2cl::dsp
