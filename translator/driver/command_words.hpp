// How nvcc and a shell take a command line apart, whatever its flags mean.
#pragma once

#include <string>
#include <vector>

namespace cu2cl::driver {

/// The words of a command line, with a shell's quoting and none of its expansions.
std::vector<std::string> shell_words(const std::string& line);

/// nvcc splits a list at each comma that is not escaped or in double quotes.
std::vector<std::string> list_items(const std::string& list);

/// With the words of each options file in its place.
std::vector<std::string> with_options_files(const std::vector<std::string>& words, const std::string& directory);

/// NVIDIA's nvcc starts its tools through a shell. Throws UsageError for an argument that could make that run a
/// command.
void check_is_safe_for_nvcc(const std::vector<std::string>& words);

}  // namespace cu2cl::driver
