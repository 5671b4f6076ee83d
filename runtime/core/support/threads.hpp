// What the calling thread is doing, and how it lets the others in.
#pragma once

#include <cu2cl/internal/lock.hpp>

#include <cstdint>

namespace cu2cl::runtime {

/// Gives up runtime_mutex() for its life.
class Unlocked {
public:
    explicit Unlocked(bool wanted = true);
    ~Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;

private:
    bool wanted_;
};

enum class ThreadRole : std::uint8_t {
    program,
    /// The runtime's own thread, which runs the steps of a backlog.
    backlog,
    /// Such a thread, inside one of the program's host functions.
    host_function,
};

ThreadRole thread_role();
void set_thread_role(ThreadRole role);

inline bool inside_backlog() { return thread_role() != ThreadRole::program; }

/// Whether every caller so far was the same thread. Those of backlogs fill only their own queues, and not for long.
bool single_threaded();

}  // namespace cu2cl::runtime
