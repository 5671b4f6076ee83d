// What the environment asks of a running program; docs/comparing.md lists the variables.
#pragma once

#include <cu2cl/compare.hpp>

#include <cstdint>
#include <optional>
#include <string>

#include "capture/selection.hpp"

namespace cu2cl::verify {

struct LaunchSelection {
    KernelSelection kernels;
    FrameSelection frames;

    bool contains(const runtime::KernelInfo& kernel, std::uint64_t frame) const {
        return kernels.contains(kernel) && frames.contains(frame);
    }
};

struct Settings {
    std::optional<LaunchSelection> verify;
    Tolerance tolerance;
    std::string report_folder;
    /// The OpenCL device whose results are taken as right; empty if the user names none.
    std::string reference_device;

    std::optional<LaunchSelection> capture;
    std::string capture_folder;
    std::uint64_t capture_limit = std::uint64_t{1} << 30;

    /// Each launch of it starts a frame. Without one, a kernel's n-th launch is its frame n.
    std::optional<KernelSelection> frame_kernel;
    /// The kernels that CU2CL_ROUTE places.
    std::optional<KernelSelection> routed;

    /// Throws for a malformed value, or a name that none of `kernels` has.
    static Settings from_environment(const std::vector<const runtime::KernelInfo*>& kernels);
};

}  // namespace cu2cl::verify
