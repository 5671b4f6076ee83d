#include "core/faults/division_traps.hpp"

#if defined(__x86_64__)

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "base/system/faults.hpp"
#include "base/system/libraries.hpp"

namespace cu2cl::runtime {
namespace {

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

bool skip_division(const siginfo_t& fault, ucontext_t& context) {
    // A kernel's code is made at run time, so it lies in no file.
    if (fault.si_code != FPE_INTDIV || system::place_of(fault.si_addr)) return false;
    greg_t* registers = context.uc_mcontext.gregs;
    // The dividend stays as the quotient, which for INT_MIN / -1 is the GPU's.
    registers[REG_RDX] = 0;
    registers[REG_RIP] += static_cast<greg_t>(length_of_division(static_cast<std::uint8_t*>(fault.si_addr)));
    return true;
}

}  // namespace

void survive_division_traps() {
    static std::once_flag once;
    std::call_once(once, system::catch_faults, SIGFPE, skip_division);
}

}  // namespace cu2cl::runtime

#else

// Other processors do not trap.
void cu2cl::runtime::survive_division_traps() {}

#endif
