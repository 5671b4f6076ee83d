// Writes the output folder without losing anything that the user made.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cu2cl::driver {

/// Brings `folder` up to date with `files`, whose paths are relative to it. An edited file is kept unless `force`, and
/// one that cu2cl never wrote always. Where keeping it would break the port, this says so, writes nothing, and returns
/// false.
bool update_output(const std::filesystem::path& folder, const std::map<std::filesystem::path, std::string>& files,
                   bool force);

}  // namespace cu2cl::driver
