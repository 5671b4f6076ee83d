// Changes to a text, as values.
#pragma once

#include <string>
#include <vector>

#include "frontend/host_sites.hpp"

namespace cu2cl::host {

struct Edit {
    frontend::Span span;
    std::string replacement;
};

struct Edited {
    std::string text;
    /// For each of its lines, the offset in the original from which that comes.
    std::vector<unsigned> origins;
};

/// An edit that begins inside another is dropped. New lines take the text's own line ending.
Edited apply_edits(const std::string& text, std::vector<Edit> edits);

/// Removes `span`, with its whole lines if it has them to itself, and then a blank line that would be doubled.
Edit removal(const std::string& text, frontend::Span span);

}  // namespace cu2cl::host
