// Runs a program on the user's behalf, so that Ctrl-C and signals reach it. This takes over the handlers of those
// signals, so it is for programs, not for libraries.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/system/process.hpp"

namespace cu2cl::system {

/// This process was told to end, by Ctrl-C or a signal. Being thrown, it lets temporary folders be removed first.
struct Interruption {
    int signal = 0;

    [[noreturn]] void end_process() const;
};

/// From now on, such a signal does not end this process at once: `run_program` throws Interruption for it.
void catch_interruptions();

/// Waits for the program. With `log`, its output and errors go to that file. A signal that would end this process goes
/// to the program instead, and Interruption is thrown unless the program survives it.
Outcome run_program(const std::vector<std::string>& arguments, const std::filesystem::path& log = {});

}  // namespace cu2cl::system
