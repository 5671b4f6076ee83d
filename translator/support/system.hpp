// Private files, worker processes, and the watch over a translation. These are the translator's only POSIX calls.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::system {

/// Empty if it is not set.
std::string environment(const char* name);

/// Changes whenever the file does. A folder's says only that it is one; empty if there is nothing at `path`.
std::string stamp_of(const std::string& path);

/// Makes it, and any parent that is missing, for this user alone. False unless it is this user's, and no one else can
/// write to it.
bool make_private_folder(const std::filesystem::path& folder);
bool is_writable(const std::filesystem::path& path);
/// Nothing, unless the file is this user's and no one else can write it.
std::optional<std::string> read_private_file(const std::filesystem::path& path);
/// Replaces the file in one step. Does nothing if it cannot.
void write_private_file(const std::filesystem::path& path, std::string_view bytes);

/// Makes a file that must not exist yet, so no link is followed. Sets errno if it fails.
bool write_new_file(const std::filesystem::path& path, std::string_view bytes);

using Renaming = std::pair<std::filesystem::path, std::filesystem::path>;
/// Once it has begun, killing this process or its group does not stop it. Returns an errno value, or 0.
int rename_together(const std::vector<Renaming>& renamings);

/// Calls `work` with 0 to `count` - 1, each in a copy of this process, `jobs` at a time, and returns what each call
/// returns: nothing for a process that died. `announce` is called here before each. No other thread may be at work.
std::vector<std::optional<std::string>> run_in_processes(std::size_t count, unsigned jobs,
                                                         const std::function<void(std::size_t)>& announce,
                                                         const std::function<std::string(std::size_t)>& work);

/// Prints `message`, and ends the process with status 1. Clang cannot be stopped in any other way.
[[noreturn]] void give_up(std::string_view message);

/// While it lives, a crash in this thread ends the process with a message that names `file`, and so does the use of too
/// much time or memory. `step` completes "while ...". A thread has one at a time.
class Watchdog {
public:
    Watchdog(const std::string& file, const std::string& step);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace cu2cl::system
