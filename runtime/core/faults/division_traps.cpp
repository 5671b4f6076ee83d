#include "core/faults/division_traps.hpp"

#if defined(__x86_64__)

#include <dlfcn.h>
#include <ucontext.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace cu2cl::runtime {
namespace {

struct sigaction earlier_action;

/// Of the div or idiv at `code`: its prefixes, its opcode, and the bytes that name the divisor.
std::size_t length_of_division(const std::uint8_t* code) {
    std::size_t length = 0;
    while (code[length] != 0xF6 && code[length] != 0xF7) ++length;
    const unsigned mode = code[length + 1] >> 6U;
    unsigned base = code[length + 1] & 7U;
    length += 2;
    if (mode == 3) return length;
    if (base == 4) base = code[length++] & 7U;
    return length + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

void on_trap(int signal, siginfo_t* info, void* context) {
    // A kernel's code is made at run time, so it lies in no file.
    Dl_info file;
    if (info->si_code == FPE_INTDIV && dladdr(info->si_addr, &file) == 0) {
        greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
        // The dividend stays as the quotient, which for INT_MIN / -1 is the GPU's.
        registers[REG_RDX] = 0;
        registers[REG_RIP] += static_cast<greg_t>(length_of_division(static_cast<std::uint8_t*>(info->si_addr)));
    } else if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
        earlier_action.sa_sigaction(signal, info, context);
    } else if (earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN) {
        earlier_action.sa_handler(signal);
    } else {
        std::signal(signal, SIG_DFL);
        std::raise(signal);
    }
}

}  // namespace

void survive_division_traps() {
    static std::once_flag once;
    std::call_once(once, [] {
        struct sigaction action{};
        action.sa_sigaction = on_trap;
        action.sa_flags = SA_SIGINFO;
        sigaction(SIGFPE, &action, &earlier_action);
    });
}

}  // namespace cu2cl::runtime

#else

// Other processors do not trap.
void cu2cl::runtime::survive_division_traps() {}

#endif
