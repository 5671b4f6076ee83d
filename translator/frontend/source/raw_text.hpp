// A file as it is before preprocessing, with all its branches.
#pragma once

#include <string>
#include <vector>

#include "frontend/host_sites.hpp"

namespace cu2cl::frontend {

struct RawText {
    std::vector<Directive> directives;
    /// The tokens outside directives.
    std::vector<Span> code;
};

RawText read_raw_text(const std::string& text);

}  // namespace cu2cl::frontend
