// One launch with its memory before and after: what is verified live, written to a capture, and replayed.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "frames/frame.hpp"

namespace cu2cl::verify {

struct DeviceIdentity {
    /// "cuda", or the kind of an OpenCL device, such as "fpga-emu".
    std::string kind;
    std::string name;

    static DeviceIdentity of(const runtime::Device& device) {
        return {runtime::device_kind(device), runtime::device_name(device)};
    }
    std::string text() const { return kind + " (" + name + ")"; }
};

/// One allocation that the kernel can reach.
struct Buffer {
    std::uint64_t address = 0;
    /// The name of the module's variable that this is, if any.
    std::string variable;
    /// Whether the manifest lets the kernel write it.
    bool writable = false;
    Storage before;
    Storage after;
};

struct LaunchRecord {
    std::uint64_t number = 0;
    std::uint64_t frame = 0;
    std::shared_ptr<runtime::Program> program;
    /// The kernel, and the manifest in `program` that holds it.
    const runtime::Manifest* manifest = nullptr;
    const runtime::KernelInfo* kernel = nullptr;
    runtime::Geometry geometry;
    std::vector<runtime::Bytes> parameters;
    /// By address; none overlap.
    std::vector<Buffer> buffers;
    /// What made `after`.
    DeviceIdentity device;
};

}  // namespace cu2cl::verify
