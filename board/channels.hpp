// The channels of Intel's compiler, which a user may add to an FPGA form by hand.
#pragma once

#include <optional>

#include "board/tokens.hpp"
#include "format/manifest.hpp"

namespace cu2cl::board {

/// What a kernel does with channels, together with the autorun kernels that those lead to.
struct ChannelUse {
    Names reads;
    Names writes;
    /// The buffers that it still takes and no longer names, by their positions among its arguments.
    std::set<std::size_t> idle_buffers;

    void add(const ChannelUse& other);
    /// A channel of which it has only one end, as the end of a sentence; empty if there is none.
    std::string open_end() const;
};

/// Nothing for a kernel that uses none.
std::optional<ChannelUse> channel_use(const std::string& source, const format::KernelInfo& kernel);

}  // namespace cu2cl::board
