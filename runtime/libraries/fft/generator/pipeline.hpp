// One kernel for an FPGA: a single work-item with a single loop, which takes a point in and gives a bin out in each
// round. Between the two is a chain of stages with delay lines, and a memory that sorts the bins.
#pragma once

#include <cstdint>
#include <string>

#include "definitions.hpp"

namespace cu2cl::fft {

/// All that a kernel's text depends on. Where the lines lie, and how many there are, are its arguments.
struct Pipeline {
    enum class Kind : std::uint8_t { forward, inverse, from_real, to_real };
    /// A line that is too long for the chip is a matrix. The first kernel transforms its columns, and the second its
    /// rows.
    enum class Part : std::uint8_t { whole, first, second };

    Kind kind = Kind::forward;
    bool doubles = false;
    /// Of the whole line.
    std::uint64_t length = 1;
    Part part = Part::whole;
    /// What this kernel transforms: `length`, or a side of the matrix. It has no prime factor above 5.
    std::uint64_t points = 1;
    /// Neighbouring lines that take turns in the pipeline, so that memory is used in bursts.
    std::uint64_t lanes = 1;

    /// The rounds between reading a line's first point and writing its first bin.
    std::uint64_t latency() const { return points == 1 ? 0 : 2 * points * lanes; }
};

/// Defines the kernel, and returns its name. Its arguments are the array that it reads, the index of its first element
/// (ulong) and its steps (uint4); the same for the array that it writes; the extents (uint4); and the number of rounds
/// (ulong). In each uint4, x is along a line, y across the lanes, and z and w are further axes.
std::string write_pipeline(Definitions& definitions, const Pipeline& pipeline);

}  // namespace cu2cl::fft
