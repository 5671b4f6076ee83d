// A random kernel depends on its seed alone, and has one result on a Volta or later GPU.
#pragma once
#include <array>
#include <string>

namespace random_kernels {

struct Launch {
    std::array<unsigned, 3> grid{1, 1, 1}, block{1, 1, 1};
    /// Whether a block waits for a later one.
    bool needs_all_blocks_resident = false;

    unsigned blocks() const { return grid[0] * grid[1] * grid[2]; }
    unsigned threads() const { return block[0] * block[1] * block[2]; }
};

struct Kernel {
    /// Its helpers, and then the kernel `kSEED`.
    std::string code;
    Launch launch;
};

inline constexpr const char* parameters = "(const unsigned *in, unsigned *out, unsigned *common, int n)";

/// Expressions, conversions, structs, bit-fields, references, lambdas and destructors; every second one has barriers.
Kernel language_kernel(unsigned seed);

/// Threads that meet: barriers, warp operations, locks and polls.
Kernel meeting_kernel(unsigned seed);

}  // namespace random_kernels
