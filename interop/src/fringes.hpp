// A buffer's first page may have bytes before it, its fringe, for which there can be no guard page.
//
// A pointer leads only into the allocation that it came from. So where a buffer has one pointer, the first access to
// that page tells whether it belongs in the fringe. Where it has several, the fringe holds the bytes that it stands
// for, and a change is noticed afterwards.
#pragma once

#include <span>

#include "guard_pages.hpp"
#include "span.hpp"

namespace cu2cl::interop {

/// The addresses in CUDA that the span's fringe stands for.
Range fringe_of(const Span& span);

/// Leaves no access that is both unnoticed and wrong: no fringe has a second copy of a span's bytes, and each piece
/// allows what any pointer into its span may do.
std::vector<Span> fit_for_guards(std::vector<Span> spans);

/// Whether a kernel could read CUDA's bytes in its fringe unnoticed.
bool has_copied_fringe(const Span& span);

/// The fringes of staged spans, for one run.
class Fringes {
public:
    /// `memories` has an entry for each span, which may be null.
    Fringes(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories);

    const std::vector<GuardWatch::Watched>& watched() const { return watched_; }
    /// Adds the kernel's changes that belong to an allocation. Call when it has ended.
    void add_changes(std::vector<GuardWatch::Touch>& touches) const;

private:
    struct Copy {
        std::size_t span;
        /// From the start of the buffer.
        std::ptrdiff_t offset;
        std::span<const std::byte> bytes;
        std::vector<std::byte> before_run{};
    };

    std::vector<GuardWatch::Watched> watched_;
    std::vector<Copy> copies_;
};

}  // namespace cu2cl::interop
