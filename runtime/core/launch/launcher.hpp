// Launches of the program's kernels in its streams, and the hook that may watch them.
#pragma once

#include <cu2cl/internal/launch_hook.hpp>

#include <optional>

#include "core/launch/channel_groups.hpp"
#include "core/launch/child_launches.hpp"
#include "core/launch/fusion.hpp"
#include "core/memory/stray_pointers.hpp"
#include "core/modules/registry.hpp"
#include "core/streams/streams.hpp"
#include "core/textures/textures.hpp"

namespace cu2cl::runtime {

class Launcher {
public:
    Launcher(Registry& registry, AddressSpace& space, Streams& streams, Textures& textures, KernelResources& resources,
             ChildLaunches& children)
        : registry_(registry),
          space_(space),
          streams_(streams),
          textures_(textures),
          resources_(resources),
          children_(children) {}

    /// See cu2clLaunchKernel().
    void launch(const void* kernel, const Geometry& geometry, void** arguments, cu2clStream_t stream);
    /// Starts the launches that wait for later ones to join them.
    void release_held();
    void reset();

    /// The hook, if there is one and it wants this launch of the kernel.
    LaunchHook* hook_for(const KernelInfo& kernel);
    void set_hook(LaunchHook* hook) { hook_ = hook; }

private:
    class Watched;

    Queue& enqueue(RegisteredKernel& kernel, const Geometry& geometry, void* const* parameters, Stream& stream);

    Registry& registry_;
    AddressSpace& space_;
    Streams& streams_;
    Textures& textures_;
    KernelResources& resources_;
    ChildLaunches& children_;
    StrayPointers strays_;
    ProgramMemory memory_{space_, streams_.log, strays_, resources_};
    Fusion fusion_{memory_};
    ChannelGroups channel_groups_{memory_};
    /// Empty until it is settled whether there is one.
    std::optional<LaunchHook*> hook_;
};

}  // namespace cu2cl::runtime
