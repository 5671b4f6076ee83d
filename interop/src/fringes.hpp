// A buffer's first page may have bytes before it, its fringe, where no guard page notices a kernel.
#pragma once

#include <span>

#include "guard_pages.hpp"
#include "span.hpp"

namespace cu2cl::interop {

/// How far a kernel can go back from the start of a buffer for `range` without touching a guard page.
std::size_t unguarded_before(Range range);

/// The fringes of staged spans, for one run. A write to one is noticed afterwards. A read cannot be, so it finds
/// CUDA's own bytes where a span has a loose pointer, and otherwise zeros.
class Fringes {
public:
    /// `memories` has an entry for each span, which may be null.
    Fringes(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories);

    /// Adds the kernel's changes that belong to an allocation. Call when it has ended.
    void add_changes(std::vector<GuardWatch::Touch>& touches) const;

private:
    struct Fringe {
        std::size_t span;
        /// The addresses in CUDA that its first byte and its buffer's stand for.
        CUdeviceptr start;
        CUdeviceptr buffer;
        std::span<const std::byte> bytes;
        std::vector<std::byte> before_run;
    };

    std::vector<Fringe> fringes_;
};

}  // namespace cu2cl::interop
