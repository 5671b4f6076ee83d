// Files and folders that no other user can have written, as caches need them. Nothing here throws.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cu2cl::system {

/// Creates it, and any parent that is missing, for this user alone. False if this user cannot make files there.
bool make_writable_folder(const std::filesystem::path& folder);
/// Creates it in the same way. False unless it is this user's, and no one else can write to it.
bool make_private_folder(const std::filesystem::path& folder);
/// A lasting folder among the temporary files that only this user can write. Empty if there can be none.
std::filesystem::path private_temporary_folder(const std::string& stem);

/// Nothing, unless the file is this user's and no one else can write it.
std::optional<std::string> read_private_file(const std::filesystem::path& path);
/// Replaces the file in one step, creating its folders. Does nothing if it cannot.
void write_private_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace cu2cl::system
