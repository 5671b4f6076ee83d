// Gives names and types to the memory of a launch. An allocation is only bytes: what they mean follows from the
// arguments that point into it, and from the pointers stored in other allocations.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "capture/record.hpp"

namespace cu2cl::verify {

/// A run of whole elements in one buffer.
struct View {
    std::size_t buffer = 0;
    std::uint64_t offset = 0;
    std::uint64_t elements = 0;
    /// The index of the first element, as the kernel would write it; negative before an interior pointer.
    std::int64_t origin = 0;
    std::string name;
    Layout layout;
    /// No typed pointer leads here.
    bool untyped = false;

    FramePointer frame(const Storage& contents) const;
    Storage part_of(const Storage& contents) const { return contents.slice(offset, elements * layout.size); }
};

/// Covers each byte of each buffer once, in the order of the buffers. What has no known type is viewed as bytes.
std::vector<View> views_of(const LaunchRecord& launch);

/// `type` is a name from the manifest, or one followed by '*'. An unknown one is laid out as bytes.
Layout layout_of(const runtime::Manifest& manifest, const std::string& type, const std::string& points_to = {});

/// The index of the buffer that holds `address`, or ends there.
std::optional<std::size_t> buffer_at(const std::vector<Buffer>& buffers, std::uint64_t address);

}  // namespace cu2cl::verify
