// Runs consecutive launches of a stream as one fused kernel, while an FPGA image is recorded or used. The first are
// held until one comes that does not join them, or anything else follows or waits for their queue.
#pragma once

#include <map>

#include "board/fuse.hpp"
#include "core/launch/held_launch.hpp"
#include "core/streams/stream.hpp"

namespace cu2cl::runtime {

class Fusion {
public:
    explicit Fusion(const ProgramMemory& memory) : memory_(memory) {}

    /// Whether any launch of the kernel may be fused.
    static bool suits(const BuiltKernel& kernel);
    /// For a kernel that suits. False if the caller is to enqueue the launch.
    bool take(const RegisteredKernel& kernel, const Geometry& geometry, void* const* parameters, Stream& stream);
    void release_all();
    /// Drops what is held.
    void reset();

private:
    struct FusedKernel {
        /// So that the key's addresses stay theirs.
        std::vector<std::shared_ptr<Program>> sources;
        /// Null if the kernels cannot be fused.
        std::unique_ptr<Program> program;
        std::vector<std::size_t> link_arguments;
    };

    struct Chain {
        std::vector<HeldLaunch> launches;
        std::vector<board::Link> links;
        /// Null for a single launch.
        const FusedKernel* fused = nullptr;
    };

    bool can_be_stage(const HeldLaunch& launch) const;
    /// The chain's links with `next`, which has to add to them.
    std::optional<std::vector<board::Link>> links_with(const Chain& chain, const HeldLaunch& next) const;
    /// Moves `next` into the chain, if it can be fused with it.
    bool extend(Chain& chain, HeldLaunch& next);
    const FusedKernel& fused_kernel(const Chain& chain, const HeldLaunch& next, const std::vector<board::Link>& links);
    void release(Queue& queue);
    /// False if the image has only the kernels apart, or only a longer chain.
    bool enqueue_fused(Queue& queue, const Chain& chain) const;
    void watch_links(const Chain& chain, const BuiltKernel& fused) const;

    ProgramMemory memory_;
    std::map<Queue*, Chain> chains_;
    /// The queue whose chain the launch at hand may join.
    const Queue* entering_ = nullptr;
    std::map<std::pair<std::vector<const KernelInfo*>, std::vector<board::Link>>, FusedKernel> fused_;
};

}  // namespace cu2cl::runtime
