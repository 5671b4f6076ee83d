// Device code leaves the host file, but the directives in it may reach beyond it.
#pragma once

#include "host/edits.hpp"

namespace cu2cl::host {

/// `edit` in pieces, which spare the directives that the rest of the file needs. The first has its replacement.
std::vector<Edit> sparing_directives(const Edit& edit, const frontend::FileSites& file, const frontend::HostSites& all);

}  // namespace cu2cl::host
