// A barrier in one word, for members that the hardware has none for. The word starts at zero. Each round adds 2^31 in
// all, so its top bit turns over when the last member arrives, and it is ready for the next round.
#pragma once

namespace cu2cl::parallel {

/// Returns what wait_for_all() needs.
__device__ inline unsigned arrive(unsigned* arrivals, unsigned member, unsigned members) {
    return atomicAdd(arrivals, member == 0 ? 0x80000000u - (members - 1) : 1);
}

__device__ inline void wait_for_all(unsigned* arrivals, unsigned at_arrival) {
    while ((atomicAdd(arrivals, 0) ^ at_arrival) < 0x80000000u) {
    }
}

}  // namespace cu2cl::parallel
