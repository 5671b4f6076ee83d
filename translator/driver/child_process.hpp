// The programs that the translator starts, never through a shell's reading of their arguments.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace cu2cl::driver {

struct ProgramRun {
    bool has_succeeded = false;
    /// Standard output and standard error together, in English.
    std::string output;
};

/// Searches PATH for the program, and waits for it. Throws std::system_error if it cannot be started.
ProgramRun run_program(const std::vector<std::string>& command);

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

/// A new folder that only this user can enter. It goes at the end, even if a signal ends this process.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path path;

private:
    /// The process that removes the folder, which it does once this pipe closes.
    int remover_ = 0;
    std::unique_ptr<std::FILE, CloseFile> lifeline_;
};

}  // namespace cu2cl::driver
