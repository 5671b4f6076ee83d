// The file of --depfile: a rule for Make or Ninja that lists the files that were read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cu2cl::driver {

/// Throws unless the file is absent, empty, or a rule as cu2cl writes them.
void check_is_depfile(const std::filesystem::path& path);

/// If `target` is relative, so are the `inputs` that lie below the current folder. Throws for a name that Make would
/// misread.
std::string depfile_text(const std::filesystem::path& target, const std::vector<std::filesystem::path>& inputs);

}  // namespace cu2cl::driver
