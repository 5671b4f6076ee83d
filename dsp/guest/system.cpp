#include "guest/system.hpp"

#include "guest/work_item.h"

extern "C" WorkItem cu2cl_dsp_work_item;

namespace cu2cl::dsp {
namespace {

// The numbers of Linux's generic system call interface, which Hexagon uses.
enum class Call {
    read = 63,
    write = 64,
    exit = 94,
    sigaltstack = 132,
    sigaction = 134,
    prctl = 167,
    mmap = 222,
    mprotect = 226
};
constexpr int interrupted = -4;
constexpr int signal_illegal = 4, signal_bus = 7, signal_kill = 9, signal_segment = 11;
constexpr uint32_t action_with_info = 4, action_on_stack = 0x08000000;
constexpr uint32_t set_parent_death_signal = 1;
constexpr uint32_t no_access = 0, read_only = 1, read_write = 3;
constexpr uint32_t map_shared = 1, map_private = 2, map_fixed = 0x10, map_anonymous = 0x20, map_no_reserve = 0x4000;

struct SignalInfo {
    int number, error, code;
    uint32_t address;
};

uint32_t word(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

int system_call(Call call, uint32_t a, uint32_t b = 0, uint32_t c = 0, uint32_t d = 0, uint32_t e = 0) {
    register uint32_t r0 asm("r0") = a;
    register uint32_t r1 asm("r1") = b;
    register uint32_t r2 asm("r2") = c;
    register uint32_t r3 asm("r3") = d;
    register uint32_t r4 asm("r4") = e;
    register uint32_t r5 asm("r5") = 0;
    register Call r6 asm("r6") = call;
    asm volatile("trap0(#1)" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5), "r"(r6) : "memory");
    return static_cast<int>(r0);
}

[[noreturn]] void exit(int status) {
    system_call(Call::exit, status);
    __builtin_unreachable();
}

void transfer(Call call, const void* data, uint32_t bytes) {
    for (uint32_t done = 0; done < bytes;) {
        const int moved = system_call(call, channel_descriptor, word(data) + done, bytes - done);
        if (moved == interrupted) continue;
        if (moved <= 0) exit(0);
        done += moved;
    }
}

void map(uint32_t address, uint32_t bytes, uint32_t access, uint32_t flags, int descriptor) {
    const uint32_t mapped = system_call(Call::mmap, address, bytes, access, flags | map_fixed, descriptor);
    if (mapped != address) fail(FaultKind::no_memory, 0, address, 0);
}

void on_signal(int number, const SignalInfo* info) {
    fail(number == signal_illegal ? FaultKind::bad_instruction : FaultKind::bad_address, 0, info->address, 0);
}

void catch_signals() {
    alignas(8) static char stack[16384];
    const uint32_t stack_description[] = {word(stack), 0, sizeof stack};
    system_call(Call::sigaltstack, word(stack_description));
    const uint32_t action[5] = {reinterpret_cast<uintptr_t>(&on_signal), action_with_info | action_on_stack};
    const int numbers[] = {signal_illegal, signal_bus, signal_segment};
    for (const int number : numbers) system_call(Call::sigaction, number, word(action), 0, sizeof(uint64_t));
}

/// What switch_fiber leaves on a stack: the registers that a call preserves.
struct SavedRegisters {
    uint32_t r16_to_r27[12];
    void* frame;
    void (*resume)();
};

}  // namespace

asm(R"(
    .text
    .p2align 4
    .globl cu2cl_dsp_switch_fiber
cu2cl_dsp_switch_fiber:
    r29 = add(r29, #-56)
    { memd(r29+#0) = r17:16; memd(r29+#8) = r19:18 }
    { memd(r29+#16) = r21:20; memd(r29+#24) = r23:22 }
    { memd(r29+#32) = r25:24; memd(r29+#40) = r27:26 }
    { memd(r29+#48) = r31:30; memw(r0+#0) = r29 }
    { r17:16 = memd(r1+#0); r19:18 = memd(r1+#8) }
    { r21:20 = memd(r1+#16); r23:22 = memd(r1+#24) }
    { r25:24 = memd(r1+#32); r27:26 = memd(r1+#40) }
    { r31:30 = memd(r1+#48); r29 = add(r1, #56) }
    jumpr r31
)");

void* make_fiber(void* stack_end, void (*function)()) {
    SavedRegisters* saved = static_cast<SavedRegisters*>(stack_end) - 1;
    saved->frame = nullptr;
    saved->resume = function;
    return saved;
}

void start_system() {
    // An idle process ends when its channel closes; this ends one that is inside a kernel.
    system_call(Call::prctl, set_parent_death_signal, signal_kill);
    catch_signals();
    map(local_address, local_bytes, read_write, map_private | map_anonymous, -1);
    map(local_address + local_bytes, most_bytes_too_far, read_only, map_private | map_anonymous, -1);
    map(stacks_address, stacks_bytes + most_bytes_too_far, read_write, map_private | map_anonymous | map_no_reserve,
        -1);
    map(arena_address, arena_bytes, no_access, map_shared, arena_descriptor);
}

void open_arena(uint32_t bytes) {
    static uint32_t open_bytes = 0;
    if (bytes <= open_bytes) return;
    if (system_call(Call::mprotect, arena_address, bytes, read_write) != 0)
        fail(FaultKind::no_memory, 0, arena_address, 0);
    open_bytes = bytes;
}

void receive(void* data, uint32_t bytes) { transfer(Call::read, data, bytes); }

void send(MessageKind kind, const void* body, uint32_t bytes) {
    const MessageHeader header{kind, bytes};
    transfer(Call::write, &header, sizeof header);
    transfer(Call::write, body, bytes);
}

void fail(FaultKind kind, uint32_t line, uint32_t address, uint32_t alignment) {
    const unsigned* id = cu2cl_dsp_work_item.global_id;
    const Fault fault{kind, line, address, alignment, {id[0], id[1], id[2]}};
    send(MessageKind::fault, &fault, sizeof fault);
    exit(1);
}

}  // namespace cu2cl::dsp
