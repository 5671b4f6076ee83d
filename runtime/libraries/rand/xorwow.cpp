#include "xorwow.hpp"

namespace cu2cl::rand {
namespace {

using Bits = std::array<std::uint32_t, 5>;
/// A number of steps, as what becomes of each single bit. The shifts are linear over GF(2).
using Jump = std::array<Bits, 160>;

Bits step(const Bits& v) {
    const std::uint32_t oldest = v[0] ^ v[0] >> 2U;
    return {v[1], v[2], v[3], v[4], v[4] ^ v[4] << 4U ^ oldest ^ oldest << 1U};
}

Bits after(const Jump& jump, const Bits& v) {
    Bits sum{};
    for (std::size_t bit = 0; bit < jump.size(); ++bit) {
        const std::uint32_t mask = 0U - (v[bit / 32] >> bit % 32 & 1U);
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] ^= jump[bit][i] & mask;
    }
    return sum;
}

Jump twice(const Jump& jump) {
    Jump doubled = jump;
    for (Bits& row : doubled) row = after(jump, row);
    return doubled;
}

/// Jumps of 2^k steps, up to the length of a subsequence.
const std::vector<Jump>& jumps() {
    static const std::vector<Jump> all = [] {
        std::vector<Jump> powers(1);
        for (std::size_t bit = 0; bit < powers[0].size(); ++bit) {
            Bits single{};
            single[bit / 32] = 1U << bit % 32;
            powers[0][bit] = step(single);
        }
        while (powers.size() <= 67) powers.push_back(twice(powers.back()));
        return powers;
    }();
    return all;
}

}  // namespace

std::vector<XorwowState> seed_xorwow(std::uint64_t seed, std::uint64_t position) {
    constexpr std::uint32_t counter_step = 362437;
    const std::uint32_t low = (static_cast<std::uint32_t>(seed) ^ 0xaad26b49U) * 1099087573U;
    const std::uint32_t high = (static_cast<std::uint32_t>(seed >> 32U) ^ 0xf7dcefddU) * 2591861531U;
    const std::uint64_t rounds = position / xorwow_lanes;
    XorwowState state{{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                      6615241 + low + high + counter_step * static_cast<std::uint32_t>(rounds)};
    for (unsigned power = 0; rounds >> power != 0; ++power) {
        if ((rounds >> power & 1U) != 0) state.shifted = after(jumps()[power], state.shifted);
    }
    std::vector<XorwowState> states;
    for (std::size_t lane = 0; lane < xorwow_lanes; ++lane) {
        const bool is_ahead = lane < position % xorwow_lanes;
        states.push_back(is_ahead ? XorwowState{step(state.shifted), state.counter + counter_step} : state);
        state.shifted = after(jumps().back(), state.shifted);
    }
    return states;
}

}  // namespace cu2cl::rand
