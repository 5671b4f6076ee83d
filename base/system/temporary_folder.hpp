// A folder for a program's intermediate files.
#pragma once

#include <filesystem>
#include <optional>

#include "base/system/descriptor.hpp"
#include "base/system/process.hpp"

namespace cu2cl::system {

/// A new folder that only this user can enter. It goes with all in it at the end, even if this process is killed.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    /// Free of links.
    const std::filesystem::path& path() const { return path_; }

private:
    Pipe lifeline_;
    std::filesystem::path path_;
    /// Removes the folder if the lifeline closes first.
    std::optional<Process> remover_;
};

}  // namespace cu2cl::system
