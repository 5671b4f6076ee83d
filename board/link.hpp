// Joins files of OpenCL C into one that has only some of their kernels, and what those need.
#pragma once

#include "board/source.hpp"

namespace cu2cl::board {

struct Unit {
    /// For the heading of its part.
    std::string label;
    Source source;
    Names kernels;
    /// Whether those must keep their names.
    bool keeps_names = false;
};

struct Linked {
    std::string text;
    /// For each unit, the name that each of its kernels now has.
    std::vector<Renames> kernels;
    /// Whether a part has had to undefine a macro of an earlier one.
    bool has_undefined_macros = false;
};

/// What two units declare alike stands once; what they declare differently gets a new name in the later. Throws
/// UsageError where that is a name which must stay.
Linked link(const std::vector<Unit>& units);

}  // namespace cu2cl::board
