// The buffer that printf and assert write to in kernels.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <cstdint>
#include <list>

#include "core/memory/operation.hpp"

namespace cu2cl::runtime {

/// The log is in parts, each written by one queue, so that it makes no stream wait for another. They are printed in an
/// order in which their kernels may have run.
class KernelLog {
public:
    cl_mem use(Operation& operation);
    /// Call once the operation that used it is committed.
    void written_at(Point point);
    /// What is written so far can then be taken without a wait for later kernels.
    void close_parts();
    /// Takes the parts whose kernels have ended. It does not wait.
    KernelOutput take();

    std::size_t capacity() const { return capacity_; }
    void set_capacity(std::size_t bytes);

private:
    struct Part {
        Device* device;
        Handle<cl_mem> buffer;
        std::size_t bytes;
        Point last_use{};
        /// Of its queue, at that time.
        std::uint64_t joins = 0;
        bool closed = false;
    };

    Part& part_for(Queue& queue);
    Part& begin_part(Queue& queue);
    void collect();
    void read_back(const Part& part);

    std::size_t capacity_ = std::size_t{8} << 20U;
    /// The oldest first.
    std::list<Part> written_;
    std::list<Part> empty_;
    Part* in_use_ = nullptr;
    KernelOutput collected_;
};

}  // namespace cu2cl::runtime
