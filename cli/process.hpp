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

/// This process was told to end, by Ctrl-C or a signal. Being thrown, it lets temporary folders be removed first.
struct Interruption {
    int signal = 0;

    [[noreturn]] void end_process() const;
};

/// Searches PATH for the program, and waits for it. With `log`, its output and errors go to that file. A signal that
/// would end this process goes to the program instead, and Interruption is thrown unless the program survives it.
Outcome run_program(const std::vector<std::string>& command, const std::filesystem::path& log = {});

/// The folder that holds this program.
std::filesystem::path own_folder();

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
