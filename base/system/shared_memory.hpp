// Memory that another process can map.
#pragma once

#include <cstddef>

#include "base/system/descriptor.hpp"

namespace cu2cl::system {

/// Its pages cost nothing until they are touched.
class SharedMemory {
public:
    explicit SharedMemory(std::size_t bytes);
    ~SharedMemory();

    std::byte* data() const { return data_; }
    const MemoryFile& file() const { return file_; }

    /// Gives the whole pages within the range back to the system.
    void discard(std::size_t offset, std::size_t bytes);

private:
    MemoryFile file_;
    std::byte* data_ = nullptr;
    std::size_t bytes_;
};

}  // namespace cu2cl::system
