// Tells where in CUDA's memory a kernel went that left its buffers. Guarded by the runtime's lock.
#pragma once

#include <functional>

#include "guard_pages.hpp"
#include "reach.hpp"

namespace cu2cl::interop {

struct Strayed {
    std::set<Leap> leaps;
    /// To an address at which CUDA may have nothing.
    bool is_wild = false;

    explicit operator bool() const { return is_wild || !leaps.empty(); }
};

/// `run` runs a kernel in this process on `memories`, which hold the staged spans. An entry may be null.
Strayed run_watched(const std::vector<Span>& spans, const std::vector<GuardedMemory*>& memories,
                    const std::function<void()>& run);

}  // namespace cu2cl::interop
