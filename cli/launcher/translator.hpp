// Hands a request to the translator, which is a program of its own.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/system/process.hpp"
#include "launcher/exit_status.hpp"
#include "request.hpp"

namespace cu2cl::cli {

/// A build may lack it.
std::filesystem::path translator_program();

/// With `log`, what the translator prints goes to that file. Throws if this build has none.
system::Outcome run_translator(const TranslationRequest& request, const std::filesystem::path& log = {});

/// As the translator has them, with the portable one first.
std::vector<std::string> known_targets();
int translate_command(const TranslationRequest& request);

}  // namespace cu2cl::cli
