// Reads and writes files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cu2cl::driver {

/// Wrong use, or a file that cannot be read or written.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Unset if there is no such file.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Throws for a symbolic link and for a read-only file: both say that the user has taken it over.
void check_replaceable(const std::filesystem::path& path);

/// Writes all or none: each goes to a temporary file first. A file that already has its text is not touched; any
/// other must be replaceable, and keeps its permissions.
void write_files(const std::map<std::filesystem::path, std::string>& files);

/// The path, spelt so that no program takes it for an option or a file of options.
std::string as_operand(const std::string& path);

/// A rule for Make or Ninja, without a recipe.
std::string make_rule(const std::string& target, const std::vector<std::string>& prerequisites);

}  // namespace cu2cl::driver
