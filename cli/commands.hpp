// The subcommands of cu2cl. main.cpp parses the command line into these options; each command is one file, and returns
// the exit status.
#pragma once

#include <string>
#include <vector>

#include "../translator/request.hpp"

namespace cu2cl::cli {

inline constexpr int exit_success = 0;
/// The input cannot be ported, or the frames differ.
inline constexpr int exit_failure = 1;
/// Wrong use, or an unreadable file.
inline constexpr int exit_usage = 2;

int translate_command(const TranslationRequest& request);

struct RunOptions {
    /// With no output folder, the port is made in a temporary one.
    TranslationRequest translation;
    std::string device;
    std::vector<std::string> arguments;
};
int run_command(RunOptions options);

int devices_command(bool json);

}  // namespace cu2cl::cli
