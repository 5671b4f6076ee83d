// Faults of an instruction that cu2cl can mend, in a process whose other faults are the program's own business.
#pragma once

#include <ucontext.h>

#include <csignal>

namespace cu2cl::system {

/// Runs in the signal's handler. If it returns true, the thread goes on from `context`.
using MendFault = bool (*)(const siginfo_t& fault, ucontext_t& context);

/// Puts `mend` before the present handler of `signal`, unless it is that. A fault that it does not mend, and a signal
/// that was sent, meet what they would have met without it. The caller's library must stay loaded.
void catch_faults(int signal, MendFault mend);

/// Brings the earlier handler back. If a later one has been installed, that stays, and may still lead to `mend`.
void stop_catching_faults(int signal, MendFault mend);

}  // namespace cu2cl::system
