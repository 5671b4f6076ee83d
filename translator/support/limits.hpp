// What the translator accepts at most. Each is far above what programs have; docs/commands.md lists them.
#pragma once

#include <cstddef>
#include <string>

#include "base/system/watchdog.hpp"

namespace cu2cl::limits {

inline constexpr std::size_t file_mib = 64;
/// Between two commas or semicolons, and outside any inner brackets.
inline constexpr unsigned operators_in_a_row = 4096;
// For a file with all that it includes.
inline constexpr unsigned tokens = 10'000'000;
inline constexpr unsigned macro_expansions = 5'000'000;
inline constexpr unsigned template_instances = 250'000;
// For each step of a file's translation, whatever the cause.
inline constexpr long memory_gib = 4;

/// Of processor time; 0 for no limit.
unsigned seconds_allowed();

/// While the result lives, a crash in this thread ends the process with a message that names `file`, and so does the
/// use of too much time or memory. `step` completes "while ...".
system::Watchdog watch(const std::string& file, const std::string& step);

}  // namespace cu2cl::limits
