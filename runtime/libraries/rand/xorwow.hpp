// Seeds the XORWOW states behind a generator.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace cu2cl::rand {

inline constexpr std::size_t xorwow_lanes = 4096;

struct XorwowState {
    std::array<std::uint32_t, 5> shifted;
    std::uint32_t counter;
};

/// State n is in subsequence n, past its share of the first `position` numbers.
std::vector<XorwowState> seed_xorwow(std::uint64_t seed, std::uint64_t position);

}  // namespace cu2cl::rand
