// Finds where code counts on the lanes of a warp moving in step: one may touch what another has, with no meeting
// between.
#pragma once

#include <map>

#include "analysis/lane_conflicts.hpp"

namespace cu2cl::analysis {

/// Where the lanes must meet, in one statement.
struct LockSteps {
    Evidence before = Evidence::None;
    /// Between its loads and its store.
    Evidence within = Evidence::None;
    /// At the end of each round of a loop.
    Evidence after_body = Evidence::None;
};

using LockStepPlaces = std::map<const ir::Stmt*, LockSteps>;

/// Adds those of a kernel and its calls. Threads that are the rounds of a loop run in order, and meet so cheaply that
/// they do so on less evidence.
void find_lock_steps(ir::Function& kernel, bool is_looped, LockStepPlaces& places);

}  // namespace cu2cl::analysis
