// Compares two frames piece by piece, in memory that does not depend on their size.
#pragma once

#include <cu2cl/compare.hpp>

#include <functional>
#include <optional>
#include <string>

#include "compare/progress.hpp"
#include "compare/scan.hpp"
#include "frames/frame.hpp"

namespace cu2cl::verify {

struct FramePair {
    FramePointer reference;
    FramePointer port;
    /// For a kernel's output: the elements before the launch. Only values that either side changed then count towards
    /// the peak, so that stale memory cannot widen the tolerance; and integers, which may be indices, meet only an
    /// absolute bound.
    FramePointer before{};
    /// The coordinate of the first element, in a frame of one dimension.
    std::int64_t origin = 0;
};

struct MeasureOptions {
    Tolerance tolerance;
    bool count_ulps = false;
    Progress* progress = nullptr;
};

struct Measurement : Comparison {
    std::string type;
    Shape shape;
    /// Where `worst` is, counted in C's order.
    std::uint64_t worst_index = 0;
    std::size_t worst_field = 0;
    std::uint64_t values = 0;
    /// Values that are off by more than 1% of themselves.
    std::uint64_t coarse = 0;
    /// In the reference.
    std::uint64_t nans = 0;
    UlpHistogram ulps{};
};

/// Throws for a tolerance that is negative or not finite.
void validate(const Tolerance& tolerance);
bool is_default(const Tolerance& tolerance);
std::string tolerance_text(const Tolerance& tolerance);

/// Why the frames cannot be equal; empty if they can.
std::string mismatch_between(const Frame& reference, const Frame& port);
/// Converts frames that have no mismatch to one type and one order. Returns the less precise type, if they differed.
std::optional<Scalar> make_alike(FramePair& frames);

Measurement measure(FramePair frames, const MeasureOptions& options);

/// The values of `field` in `count` elements, side by side; `scratch` is used only if they are not so already.
const std::byte* gather(const Layout& layout, const Field& field, const std::byte* elements, std::size_t count,
                        std::vector<std::byte>& scratch);
/// How many elements to read at once, so that the pieces stay in the processor's cache.
std::size_t piece_length(const Layout& layout);

/// Such as "spectrum[12].x: reference 1.5, port nan".
std::string difference_text(const Difference& difference, const std::string& array = {});
/// "3 of 100 elements differ"
std::string count_text(const Comparison& comparison);
/// The maximum and RMS error, the peak and the PSNR.
std::string error_text(const Comparison& comparison);

}  // namespace cu2cl::verify
