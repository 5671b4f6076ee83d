// The main loop of a program on the DSP. Groups run one after another, and so do their work-items; in a kernel with
// barriers each work-item is a fiber that runs from one barrier to the next.
#include "guest/system.hpp"
#include "guest/work_item.h"

extern "C" {
WorkItem cu2cl_dsp_work_item;
extern void (*const cu2cl_dsp_kernels[])(const void* arguments);
}

namespace cu2cl::dsp {

// Called by compiled kernels.
void barrier(uint32_t line) asm("cu2cl_dsp_barrier");
void print(const void* items, uint32_t bytes) asm("cu2cl_dsp_print");

[[noreturn]] void serve() asm("_start");

namespace {

constexpr uint32_t returned = ~0U;
constexpr uint32_t stack_guard = 0x57ac6a2d;

WorkItem& item = cu2cl_dsp_work_item;
Launch launch;
alignas(buffer_alignment) char arguments[max_argument_bytes];

void* scheduler;
void* fibers[max_group_size];
void** running_fiber;
uint32_t stopped_at;  // the line of the barrier that the last fiber reached, or `returned`

Counts counts;
Counters last_counters;

// Called often enough that the 32-bit counters cannot wrap twice unnoticed.
void update_counts() {
    const Counters now = read_counters();
    counts.packets += now.packets - last_counters.packets;
    counts.instructions += now.instructions - last_counters.instructions;
    last_counters = now;
}

void for_each_item(auto visit) {
    const auto select = [](int dimension, uint32_t id) {
        item.local_id[dimension] = id;
        item.global_id[dimension] = item.offset[dimension] + item.group_id[dimension] * item.local_size[dimension] + id;
    };
    uint32_t index = 0;
    for (uint32_t z = 0; z < item.local_size[2]; ++z) {
        select(2, z);
        for (uint32_t y = 0; y < item.local_size[1]; ++y) {
            select(1, y);
            for (uint32_t x = 0; x < item.local_size[0]; ++x) {
                select(0, x);
                visit(index++);
                update_counts();
            }
        }
    }
}

uint32_t* stack_start(uint32_t index) {
    return reinterpret_cast<uint32_t*>(stacks_address + index * launch.stack_bytes);
}

void start_fiber(uint32_t index, void (*function)()) {
    *stack_start(index) = stack_guard;
    fibers[index] = make_fiber(stack_start(index + 1), function);
}

void resume_fiber(uint32_t index) {
    running_fiber = &fibers[index];
    switch_fiber(&scheduler, fibers[index]);
    if (*stack_start(index) != stack_guard) fail(FaultKind::stack_overflow, 0, 0, 0);
}

void run_item() { cu2cl_dsp_kernels[launch.kernel](arguments); }

void run_group_without_barriers() {
    start_fiber(0, [] {
        for_each_item([](uint32_t) { run_item(); });
        barrier(returned);
    });
    resume_fiber(0);
}

void run_group_with_barriers() {
    const uint32_t items = item.local_size[0] * item.local_size[1] * item.local_size[2];
    for (uint32_t index = 0; index < items; ++index) {
        start_fiber(index, [] {
            run_item();
            barrier(returned);
        });
    }
    for (uint32_t meeting = 0; meeting != returned;) {
        for_each_item([&](uint32_t index) {
            resume_fiber(index);
            if (index == 0) meeting = stopped_at;
            if (stopped_at != meeting) {
                fail(FaultKind::divergent_barrier, meeting == returned ? stopped_at : meeting, 0, 0);
            }
        });
    }
}

void run_launch() {
    item.dimensions = launch.dimensions;
    for (int dimension = 0; dimension < 3; ++dimension) {
        item.offset[dimension] = launch.offset[dimension];
        item.global_size[dimension] = launch.global_size[dimension];
        item.local_size[dimension] = launch.local_size[dimension];
        item.groups[dimension] = launch.global_size[dimension] / launch.local_size[dimension];
    }
    counts = {};
    last_counters = read_counters();
    unsigned* group = item.group_id;
    for (group[2] = 0; group[2] < item.groups[2]; ++group[2]) {
        for (group[1] = 0; group[1] < item.groups[1]; ++group[1]) {
            for (group[0] = 0; group[0] < item.groups[0]; ++group[0]) {
                launch.has_barrier ? run_group_with_barriers() : run_group_without_barriers();
            }
        }
    }
}

}  // namespace

void barrier(uint32_t line) {
    stopped_at = line;
    switch_fiber(running_fiber, scheduler);
}

void print(const void* items, uint32_t bytes) { send(MessageKind::print, items, bytes); }

void serve() {
    start_system();
    send(MessageKind::ready, nullptr, 0);
    for (;;) {
        receive(&launch, sizeof launch);
        receive(arguments, launch.argument_bytes);
        open_arena(launch.arena_bytes_in_use);
        run_launch();
        send(MessageKind::done, &counts, sizeof counts);
    }
}

}  // namespace cu2cl::dsp
