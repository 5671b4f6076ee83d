// A transform as one sweep over the data for each axis.
#pragma once

#include <vector>

#include "../problem.hpp"

namespace cu2cl::fft {

/// Transforms every line along `axis`; if that has a single point, it copies. In place, a line's results lie only on
/// its own input.
struct Sweep {
    std::size_t axis;
    Operand from;
    Operand to;
    Array source;
    Array target;
};

std::vector<Sweep> sweeps_of(const Problem& problem, bool in_place);

}  // namespace cu2cl::fft
