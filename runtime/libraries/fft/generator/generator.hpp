// Writes a transform of one fixed size and layout for a device that has cores in place of threads: plain OpenCL C 1.1,
// loops without barriers, and a kernel for each axis. It asks no device, so it can run ahead of time.
#pragma once

#include <string>
#include <vector>

#include "../problem.hpp"
#include "code.hpp"

namespace cu2cl::fft {

struct Machine {
    /// With one, each kernel is a single work-item that calls no work-item function.
    std::uint64_t cores = 1;
    std::uint64_t local_bytes = 0;
};

/// A kernel. Its arguments are the array that it reads and the index of its first element, an int; the same for the
/// array that it writes; two buffers, if `buffer_bytes` is not 0; and GeneratedFft::tables, if there are any.
struct Pass {
    std::string kernel;
    Operand from = Operand::input;
    Operand to = Operand::output;
    /// Each has one work-item, and takes a share of the lines.
    std::uint64_t groups = 1;
    /// Of each buffer. They are in global memory, with a part for each group, where local memory is too small.
    std::uint64_t buffer_bytes = 0;
    bool has_local_buffers = true;
};

struct GeneratedFft {
    std::string source;
    /// In the order of their launches.
    std::vector<Pass> passes;
    /// Empty unless they are too large for constant memory.
    std::vector<Complex> tables;
};

/// Each name at the top of the source starts with `name`, so several can share a file. No array may have 2^31 elements.
GeneratedFft generate_fft(const Problem& problem, bool in_place, bool inverse, const Machine& machine,
                          const std::string& name);

}  // namespace cu2cl::fft
