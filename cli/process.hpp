// Starts other programs, never through a shell. These are the command line's only POSIX calls.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cu2cl::cli {

struct Outcome {
    int exit_status = 0;
    /// Nonzero if a signal ended the program.
    int signal = 0;
};

/// Searches PATH for the program, and waits for it. With `log`, its output and errors go to that file.
Outcome run_program(const std::vector<std::string>& command, const std::filesystem::path& log = {});

/// The folder that holds this program.
std::filesystem::path own_folder();

/// Empty if it is not set.
std::string environment(const char* name);
void set_environment(const std::string& name, const std::string& value);

/// A new folder that only this user can enter, removed with all in it at the end.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace cu2cl::cli
