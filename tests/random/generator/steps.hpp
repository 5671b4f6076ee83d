// The steps of a plan in which threads meet or wait.
#pragma once
#include "plan.hpp"

namespace random_kernels {

/// The lanes of a warp that follow the same steps.
struct Group {
    /// It may name lanes that have returned, or that the block does not have.
    std::string mask = "0xffffffffu";
    /// A variable with those that are still there, if `knows_lanes`.
    std::string lanes = "h0";
    bool knows_lanes = true;
    /// Each aligned run of this many lanes is wholly in the group, or wholly outside.
    unsigned whole_span = 0;

    void lose_lanes() { knows_lanes = false, whole_span = 0; }
};

/// `common` and `board` hold locks and totals up to here, and then the boxes that polls wait on.
inline constexpr unsigned first_box = 64;
inline constexpr unsigned most_polls = 2;

/// The form with the words in place of $0, $1 and so on.
std::string spell(const std::string& form, const Words& words);
Words spell(Words forms, const Words& words);

Step roll_call(const Group& group);
Step shuffle(Dice& dice, const Group& group, bool may_part);
Step vote(Dice& dice, const Group& group);
Step exchange_in_warp(Dice& dice, const Group& group);
Step barrier(Dice& dice);

// What a lock guards is a sum, so the order of its holders does not matter.
Step lock_by_threads(Dice& dice, const std::string& memory);
Step lock_by_group(Dice& dice, const Group& group, const std::string& memory);
Step lock_by_block(Dice& dice);
Step read_board();

/// Threads wait for later ones, through the `number`th set of boxes.
Step poll(Dice& dice, const std::string& memory, unsigned number, Launch& launch);

}  // namespace random_kernels
