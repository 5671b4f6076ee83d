// Chooses and writes the pipelines of a transform for an FPGA. It asks no device, so the source depends on the plan
// alone.
#pragma once

#include <string>
#include <vector>

#include "../problem.hpp"

namespace cu2cl::fft {

/// Why there are no pipelines for `problem`. Empty if there are.
std::string obstacle_to_streaming(const Problem& problem);

/// The arguments that write_pipeline() describes.
struct StreamingLaunch {
    struct Side {
        Operand operand;
        Axes steps;
    };

    std::string kernel;
    Side from;
    Side to;
    Axes extents;
    std::uint64_t rounds = 0;
};

struct StreamingFft {
    std::string source;
    std::vector<StreamingLaunch> launches;
};

StreamingFft generate_streaming_fft(const Problem& problem, bool in_place, bool inverse);

/// Of Operand::scratch.
std::size_t streaming_scratch_bytes(const Problem& problem);

}  // namespace cu2cl::fft
