#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <system_error>

namespace cu2cl::cli {
namespace {

class FileActions {
public:
    FileActions() { posix_spawn_file_actions_init(&actions); }
    ~FileActions() { posix_spawn_file_actions_destroy(&actions); }
    FileActions(const FileActions&) = delete;
    FileActions& operator=(const FileActions&) = delete;

    posix_spawn_file_actions_t actions{};
};

/// Ctrl-C ends the child, and leaves this process to clean up.
class InterruptsIgnored {
public:
    InterruptsIgnored() : earlier_(std::signal(SIGINT, SIG_IGN)) {}
    ~InterruptsIgnored() { static_cast<void>(std::signal(SIGINT, earlier_)); }
    InterruptsIgnored(const InterruptsIgnored&) = delete;
    InterruptsIgnored& operator=(const InterruptsIgnored&) = delete;

private:
    void (*earlier_)(int);
};

}  // namespace

Outcome run_program(const std::vector<std::string>& command, const std::filesystem::path& log) {
    std::vector<std::string> words = command;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    FileActions files;
    if (!log.empty()) {
        posix_spawn_file_actions_addopen(&files.actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                         0600);
        posix_spawn_file_actions_adddup2(&files.actions, STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, arguments[0], &files.actions, nullptr, arguments.data(), environ)) {
        throw std::system_error(error, std::generic_category(), "cannot start '" + command[0] + "'");
    }
    // A signal's handling is the whole process's, so other threads leave it alone.
    std::optional<InterruptsIgnored> while_waiting;
    if (gettid() == getpid()) while_waiting.emplace();
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            throw std::system_error(errno, std::generic_category(), "cannot wait for '" + command[0] + "'");
    }
    // As a shell reports it.
    constexpr int signal_base = 128;
    return WIFSIGNALED(status) ? Outcome{signal_base + WTERMSIG(status), WTERMSIG(status)}
                               : Outcome{WEXITSTATUS(status), 0};
}

std::filesystem::path own_folder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

void set_environment(const std::string& name, const std::string& value) { setenv(name.c_str(), value.c_str(), 1); }

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "cu2cl-XXXXXX";
    if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), "cannot make '" + name + "'");
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace cu2cl::cli
