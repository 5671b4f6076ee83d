// Finds where threads may meet from different places, or wait for one that is behind them. Everywhere else it is exact
// to run both sides of a branch one after the other, as loops and masks do.
//
// A _sync operation waits for every living lane that it names. One that has branched away matters only if it can reach
// an operation of the same kind before the next barrier. Likewise a thread that skips a barrier matters only if it can
// reach another, or store to shared memory.
#pragma once

#include <map>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// A statement from which on threads must be resumable.
struct Unproved {
    enum class Until { NextBarrier, KernelEnd };

    Until until = Until::NextBarrier;
    /// As the end of a sentence.
    const char* reason = "";
};

using UnprovedStatements = std::map<const ir::Stmt*, Unproved>;

/// In a kernel each of whose meetings is a statement of its own. With `has_whole_warps`, no warp spans two rows.
UnprovedStatements find_unproved(ir::Function& kernel, bool has_whole_warps);

}  // namespace cu2cl::analysis
