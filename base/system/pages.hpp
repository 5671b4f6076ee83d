// The pages of this process's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace cu2cl::system {

std::size_t page_size();

/// Zeroed memory at `address`, which is aligned to a page. Null if that is taken or the system refuses.
std::shared_ptr<void> pages_at(std::uint64_t address, std::size_t size);

/// Makes the pages from `to` show the shared memory from `from`, in place of what they had. Both are aligned to a page.
/// False if the system refuses.
bool show_pages_at(void* to, void* from, std::size_t size);

/// Addresses that take no memory, and fault until they are opened. Null if the system refuses.
std::shared_ptr<std::byte> reserve_pages(std::size_t size);

// A signal's handler may call the rest.

/// For reading and writing. False if the system refuses.
bool open_pages(std::byte* start, std::size_t size);
/// They fault again, but keep their contents.
void close_pages(std::byte* start, std::size_t size);
/// Closes them, and frees their memory.
void discard_pages(std::byte* start, std::size_t size);

/// Nothing where a load would fault.
std::optional<std::uintptr_t> word_at(std::uintptr_t address);

}  // namespace cu2cl::system
