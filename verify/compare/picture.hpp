// Reference, port and error of one frame as small images, made while the frame streams past.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "compare/measure.hpp"

namespace cu2cl::verify {

struct Picture {
    /// Shades go from 0 to `brightest`; the one above marks a NaN or an infinity.
    static constexpr std::uint8_t brightest = 254;
    /// The heat map is logarithmic, and covers this many powers of ten below `hottest`.
    static constexpr int error_decades = 3;

    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint8_t> reference;
    std::vector<std::uint8_t> port;
    std::vector<std::uint8_t> error;

    /// The size of what is shown, in elements. A pixel shows the greatest of those that it covers.
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    /// The frame has one dimension, which was folded into rows.
    bool folded = false;
    /// Elements have several values, and their magnitude is shown.
    bool magnitudes = false;
    bool logarithmic = false;
    double black = 0;
    double white = 0;
    /// The greatest error, or the default tolerance if that is more: rounding alone stays dark.
    double hottest = 0;
    /// Where the worst element is, as fractions of the width and height.
    double mark_x = 0;
    double mark_y = 0;
};

/// Draws the field, and of a stack of frames the one, that holds the worst element. A frame of one dimension takes
/// `shape` if that fits it. There is no picture of fewer than 16 elements.
std::optional<Picture> draw(FramePair frames, const Measurement& measurement, const std::optional<Shape>& shape,
                            Progress* progress);

}  // namespace cu2cl::verify
