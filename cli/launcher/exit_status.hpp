// What the commands end with.
#pragma once

namespace cu2cl::cli {

inline constexpr int exit_success = 0;
/// The input cannot be ported, or the frames differ.
inline constexpr int exit_failure = 1;
/// Wrong use, or an unreadable file.
inline constexpr int exit_usage = 2;

}  // namespace cu2cl::cli
