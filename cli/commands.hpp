// The subcommands of cu2cl. main.cpp parses the command line into these options; each command is one file, and returns
// the exit status.
#pragma once

#include <string>
#include <vector>

#include "../translator/request.hpp"
#include "process.hpp"

namespace cu2cl::cli {

inline constexpr int exit_success = 0;
/// The input cannot be ported, or the frames differ.
inline constexpr int exit_failure = 1;
/// Wrong use, or an unreadable file.
inline constexpr int exit_usage = 2;

/// With `log`, what the translator prints goes to that file. Throws if this build has none.
Outcome run_translator(const TranslationRequest& request, const std::filesystem::path& log = {});

/// As the translator has them, with the portable one first.
std::vector<std::string> known_targets();
int translate_command(const TranslationRequest& request);

struct RunOptions {
    /// With no output folder, the port is made in a temporary one.
    TranslationRequest translation;
    std::string device;
    std::vector<std::string> arguments;
};
int run_command(RunOptions options);

struct SurveyOptions {
    TranslationRequest translation;
    bool json = false;
    std::string report;
};
int survey_command(SurveyOptions options);

int devices_command(bool json);

}  // namespace cu2cl::cli
