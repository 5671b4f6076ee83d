// Makes one kernel of consecutive single work-items, so that what one hands to the next never reaches memory.
#pragma once

#include <compare>
#include <optional>

#include "format/manifest.hpp"

namespace cu2cl::board {

/// A kernel of an unedited FPGA form.
struct Stage {
    const std::string& source;
    const format::Manifest& manifest;
    const format::KernelInfo& kernel;
};

struct StageArgument {
    std::size_t stage = 0;
    std::size_t argument = 0;

    auto operator<=>(const StageArgument&) const = default;
};

/// The arguments that are one buffer, all with a StreamMark of equal bounds. The first fills it.
using Link = std::vector<StageArgument>;

struct Fused {
    std::string source;
    /// Its one kernel has the parameters of all stages, and it has their variables, in their order.
    std::string manifest;
    /// The argument of that kernel that each link has become.
    std::vector<std::size_t> links;
};

/// The launches must have one geometry, and share nothing that is written but for `links`. Nothing if their loops
/// cannot be joined, or the arguments would be too many for a board.
std::optional<Fused> fuse(const std::vector<Stage>& stages, const std::vector<Link>& links);

/// Ends the line of a fused kernel that stores a link's element.
std::string store_note(const format::ArgumentInfo& link);

}  // namespace cu2cl::board
