// Ends the process with a message where code that cannot be stopped otherwise crashes or runs away.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cu2cl::system {

/// Prints `message`, and ends the process with status 1, whatever its other threads do.
[[noreturn]] void give_up(std::string_view message);

/// While it lives, a crash in any thread gives up with `message`. A process has one at a time.
class CrashNotice {
public:
    explicit CrashNotice(std::string message);
    CrashNotice(const CrashNotice&) = delete;
    CrashNotice& operator=(const CrashNotice&) = delete;
    ~CrashNotice();

private:
    std::string message_;
};

/// While it lives, it gives up if its thread crashes or passes a limit. A thread has one at a time.
class Watchdog {
public:
    struct Terms {
        /// Of the thread's processor time; 0 for no limit.
        unsigned seconds;
        long memory_gib;
        // Made beforehand, since a signal handler cannot allocate.
        std::string crashed;
        std::string too_slow;
        std::string too_large;
    };
    struct State;

    explicit Watchdog(Terms terms);
    ~Watchdog();

private:
    std::unique_ptr<State> state_;
};

}  // namespace cu2cl::system
