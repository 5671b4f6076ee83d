// Starts other programs, never through a shell.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cu2cl::system {

/// What a program gets from this process, beside the descriptors that it is given.
enum class Inheritance {
    everything,
    /// For a library's helper: none of the application's descriptors, and none of its settings for signals.
    environment,
    /// Not even the signals from the terminal.
    nothing,
};

struct Command {
    /// The first is the program, which is searched for in PATH.
    std::vector<std::string> arguments;
    /// For each number in the program, the descriptor of this process that it gets there.
    std::map<int, int> descriptors{};
    Inheritance inherits = Inheritance::everything;
    /// Added to its environment.
    std::map<std::string, std::string> variables{};
};

struct Outcome {
    /// As a shell reports it: 128 plus the signal, if there was one.
    int exit_status = 0;
    /// Nonzero if a signal ended the program.
    int signal = 0;

    static Outcome of_signal(int signal) { return {128 + signal, signal}; }
};

/// A child process, which is killed with this object if it is still running.
class Process {
public:
    /// Throws std::system_error if the program cannot be started.
    explicit Process(const Command& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id() const { return id_; }
    /// Nothing if the application ignores SIGCHLD, which discards the outcome.
    std::optional<Outcome> wait();

private:
    int id_ = 0;
};

struct ProgramRun {
    bool has_succeeded = false;
    /// Standard output and standard error together, in English.
    std::string output;
};

ProgramRun run_for_output(const std::vector<std::string>& arguments);

}  // namespace cu2cl::system
