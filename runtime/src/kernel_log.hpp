// The buffer that printf and assert write to in kernels, and the formatting of its records on the host.
// docs/module-format.md defines the layout.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <cstdint>
#include <map>
#include <span>

#include "memory.hpp"

namespace cu2cl::runtime {

/// Appends the text of `records` to `output`, up to the first record that is incomplete.
void format_log_records(std::span<const std::uint32_t> records, KernelOutput& output);

/// One log serves all streams, as in CUDA, so that lines come out in the order in which kernels ran.
class KernelLog {
public:
    cl_mem use(Operation& operation);
    /// Call once the operation that used it is committed.
    void written_at(Point point) { last_use_ = point; }
    Point last_use() const { return last_use_; }
    /// Waits for the kernels that use it, and takes what they have written.
    KernelOutput take();

    std::size_t capacity() const { return capacity_; }
    void set_capacity(std::size_t bytes);

private:
    void collect();
    void read_back(Queue& queue);

    std::size_t capacity_ = std::size_t{8} << 20U;
    std::map<Device*, Allocation> buffers_;
    /// Without a queue when there is nothing to collect.
    Point last_use_;
    KernelOutput collected_;
};

}  // namespace cu2cl::runtime
