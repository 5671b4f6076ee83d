// ArgumentInfo::stream, which says that each thread touches only its own element of a buffer. docs/module-format.md
// has its spelling.
#pragma once

#include <optional>

#include "format/manifest.hpp"

namespace cu2cl::board {

struct StreamMark {
    /// The product of `constant` and of the CUDA parameters with these numbers.
    struct Bound {
        std::uint64_t constant = 1;
        std::vector<std::size_t> parameters;
    };

    /// Nothing if the argument has none, or one that this release cannot read.
    static std::optional<StreamMark> of(const format::KernelInfo& kernel, const format::ArgumentInfo& argument);

    /// Whether each thread within the bounds stores the whole of its element.
    bool fills = false;
    /// For each axis; empty if all threads of a kernel with one axis take part. With two, the first is the pitch.
    std::vector<Bound> bounds;
};

}  // namespace cu2cl::board
