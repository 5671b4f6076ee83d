// Whether two accesses with no meeting between them can touch the same bytes from different lanes of one warp.
#pragma once

#include "analysis/lane_values.hpp"

namespace cu2cl::analysis {

enum class Evidence {
    None,
    /// One lane's element may be one that all lanes touch, or lie in another's column. Solvers are full of that.
    Remote,
    /// It cannot be ruled out. Most such programs are free of races.
    Possible,
    /// Two lanes of the first warp do.
    Certain,
    /// The program shows that it counts on it, by volatile or by leaving the work to one warp.
    Intended,
};

/// A condition under which an access is made.
struct Guard {
    /// Tells one entry into a branch from another.
    int serial = 0;
    /// `index` is below this, or equal to it if `is_equality`.
    Polynomial index;
    Polynomial limit;
    bool is_equality = false;
};

struct LaneAccess {
    enum class Kind { Load, Store, Atomic };

    Kind kind = Kind::Load;
    LaneValue address;
    std::int64_t bytes = 0;
    /// Of a row, where the array has several dimensions; else 0.
    std::int64_t row_bytes = 0;
    bool is_shared = false;
    bool is_volatile = false;
    std::vector<Guard> guards;
};

/// With `runs_lanes_in_order`, a conflict that is harmless if each lane runs before the next is none.
Evidence conflict_between(const LaneAccess& earlier, const LaneAccess& later, const LaneValues& values,
                          bool runs_lanes_in_order);

}  // namespace cu2cl::analysis
