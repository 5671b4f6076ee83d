// A plan says which threads meet, and in what order. It does not say where: each lane may follow it in other code.
#pragma once
#include <cstdint>

#include "dice.hpp"
#include "kernel.hpp"

namespace random_kernels {

/// The threads that are sure to agree on every branch, from most to fewest.
enum class Together : std::uint8_t { block, warp, lanes, nobody };

struct Step;
using Steps = std::vector<Step>;

struct Step {
    /// Ways to write it, all of which meet each other. These marks are filled anew each time:
    ///   @v, @c, @p  a thread's own value, condition or place
    ///   @l          a condition that parts the lanes of a warp
    ///   @u          a statement that uses the result `r`
    ///   @#          a number for labels
    ///   @0, @1      a part
    ///   @L, @G      part 0 as the body of a loop, or of one made of gotos
    ///   @B, @C, @R  break, continue, and the end of the thread
    Words forms;
    std::vector<Steps> parts{};
    /// The variables that its parts may use. Those that start with `h` are also written.
    Words declares{};
    /// Who must reach it in one place.
    Together needs = Together::nobody;
    /// Whether it has a break or a continue for a loop around it.
    bool jumps = false;
};

struct Plan {
    Launch launch;
    /// Who reaches each warp operation in one place, at least.
    Together together = Together::block;
    bool has_gotos = false;
    /// The words of zeroed shared memory in `board`.
    unsigned board_words = 0;
    Steps steps;
};

Plan make_plan(Dice& dice);

}  // namespace random_kernels
