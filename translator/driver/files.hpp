// Reads inputs, and writes the output folder without losing anything that the user made.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

namespace cu2cl::driver {

/// Wrong use, or a file that cannot be read or written.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Unset if there is no such file.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Writes all or none: each goes to a temporary file first. A file that already has its text is not touched.
void write_files(const std::map<std::filesystem::path, std::string>& files);

/// Brings `folder` up to date with `files`, whose paths are relative to it. A file that is not as cu2cl last wrote it
/// is kept unless `force`. Where keeping it would break the port, this says so, writes nothing, and returns false.
bool update_output(const std::filesystem::path& folder, std::map<std::filesystem::path, std::string> files, bool force);

}  // namespace cu2cl::driver
