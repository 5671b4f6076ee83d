// Work in copies of this process.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cu2cl::system {

/// Calls `work` with 0 to `count` - 1, each in a copy of this process, `jobs` at a time, and returns what each call
/// returns: nothing for a process that died. `announce` is called here before each. No other thread may be at work.
std::vector<std::optional<std::string>> run_in_processes(std::size_t count, unsigned jobs,
                                                         const std::function<void(std::size_t)>& announce,
                                                         const std::function<std::string(std::size_t)>& work);

}  // namespace cu2cl::system
