// The user's files, by their paths. Every failure throws a UsageError that names the file.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace cu2cl::system {

/// Unset if there is no such file.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// Throws for a symbolic link and for a read-only file: both say that the user has taken it over.
void check_replaceable(const std::filesystem::path& path);

/// Writes all or none: each goes to a temporary file first. A file that already has its text is not touched; any
/// other must be replaceable, and keeps its permissions.
void write_files(const std::map<std::filesystem::path, std::string>& files);

/// Changes whenever the file does. A folder's says only that it is one; empty if there is nothing at `path`.
std::string stamp_of(const std::string& path);

// These answer false where they cannot tell.
bool exists(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
bool is_executable(const std::filesystem::path& path);
/// Whether nobody may write it, by its permissions. Renaming over it would take no notice of those.
bool is_read_only(const std::filesystem::path& path);

}  // namespace cu2cl::system
