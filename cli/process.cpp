#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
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

constexpr std::size_t max_children = 4096;
/// As a shell reports it.
constexpr int signal_base = 128;

std::atomic<int> interrupted_by = 0;

struct Child {
    std::atomic<bool> is_taken;
    std::atomic<pid_t> id;
    /// Ctrl-C reaches the whole group, and the user's own program must not get it twice.
    std::atomic<bool> may_leave_group;
};
std::array<Child, max_children> children;

void pass_on(int signal, siginfo_t* origin, void* /*context*/) {
    interrupted_by = signal;
    for (const Child& child : children) {
        const pid_t id = child.id;
        if (id != 0 && (origin->si_code != SI_KERNEL || child.may_leave_group)) kill(id, signal);
    }
}

void catch_interruptions() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        // As under nohup.
        if (action.sa_handler == SIG_IGN) continue;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        action.sa_sigaction = pass_on;
        sigaction(signal, &action, nullptr);
    }
}

/// While it lives, the child gets the signals that this process does.
class Forwarding {
public:
    Forwarding(pid_t id, bool may_leave_group)
        : slot_(std::ranges::find_if(children, [](Child& child) { return !child.is_taken.exchange(true); })) {
        if (slot_ == children.end()) return;
        slot_->may_leave_group = may_leave_group;
        slot_->id = id;
        if (interrupted_by != 0) kill(id, interrupted_by);
    }
    ~Forwarding() {
        if (slot_ == children.end()) return;
        slot_->id = 0;
        slot_->is_taken = false;
    }
    Forwarding(const Forwarding&) = delete;
    Forwarding& operator=(const Forwarding&) = delete;

private:
    Child* slot_;
};

}  // namespace

void Interruption::end_process() const {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
    std::_Exit(signal_base + signal);
}

Outcome run_program(const std::vector<std::string>& command, const std::filesystem::path& log) {
    catch_interruptions();
    if (interrupted_by != 0) throw Interruption{interrupted_by};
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
    const Forwarding forwarding(child, !log.empty());
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            throw std::system_error(errno, std::generic_category(), "cannot wait for '" + command[0] + "'");
    }
    if (interrupted_by != 0 && (WIFSIGNALED(status) || !log.empty())) throw Interruption{interrupted_by};
    return WIFSIGNALED(status) ? Outcome{signal_base + WTERMSIG(status), WTERMSIG(status)}
                               : Outcome{WEXITSTATUS(status), 0};
}

std::filesystem::path own_folder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

void set_environment(const std::string& name, const std::string& value) { setenv(name.c_str(), value.c_str(), 1); }

TemporaryFolder::TemporaryFolder() {
    catch_interruptions();
    std::string name = std::filesystem::temp_directory_path() / "cu2cl-XXXXXX";
    if (!mkdtemp(name.data())) throw std::system_error(errno, std::generic_category(), "cannot make '" + name + "'");
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace cu2cl::cli
