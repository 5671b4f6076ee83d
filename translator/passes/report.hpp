// What the passes of a form have to tell, besides the module.
#pragma once

#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace cu2cl::passes {

/// A kernel that a form cannot have.
struct LeftOut {
    std::string kernel;
    Location where;
    /// As the end of a sentence that begins with the kernel's name.
    std::string reason;
};

struct Report {
    std::vector<LeftOut> left_out;
    /// Of what is costly in this form.
    Diagnostics warnings;
    /// The same, where only a survey mentions it.
    Diagnostics costs;
};

}  // namespace cu2cl::passes
