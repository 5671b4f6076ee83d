// What the code on the DSP needs from Linux and from the processor. There is no C library.
#pragma once

#include "common/protocol.hpp"

namespace cu2cl::dsp {

/// Maps the DSP's memories, turns signals into faults, and ties this process's life to the driver's.
void start_system();

/// Lets kernels use this much of the arena, so that a wild pointer into the rest faults.
void open_arena(uint32_t bytes);

/// Exits if the driver has gone.
void receive(void* data, uint32_t bytes);
void send(MessageKind kind, const void* body, uint32_t bytes);

/// Reports a fault of the running work-item and exits. Compiled kernels call it too.
[[noreturn]] void fail(FaultKind kind, uint32_t line, uint32_t address, uint32_t alignment) asm("cu2cl_dsp_fail");

/// Saves the running fiber's stack pointer in `*from`, and resumes the fiber that was saved as `to`.
void switch_fiber(void** from, void* to) asm("cu2cl_dsp_switch_fiber");

/// A fiber that will run `function`, which must not return, on the stack that ends at `stack_end`.
void* make_fiber(void* stack_end, void (*function)());

/// QEMU's counts of what has been executed. They wrap around.
struct Counters {
    uint32_t packets;
    uint32_t instructions;
};

inline Counters read_counters() {
    register uint32_t packets asm("r0");
    register uint32_t instructions asm("r1");
    // "r0 = c20" and "r1 = c21". The architecture reserves these registers, so the assembler has no names for them.
    asm volatile(".word 0x6a14c000\n.word 0x6a15c001" : "=r"(packets), "=r"(instructions));
    return {packets, instructions};
}

}  // namespace cu2cl::dsp
