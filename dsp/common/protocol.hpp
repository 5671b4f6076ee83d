// What the driver, the compiler and the code on the DSP agree on: the DSP's address map and the messages between them.
//
// Each program runs as one Hexagon process. It says `ready`, then answers each Launch with any number of `print`
// messages and one `done`, or with one `fault`, after which it exits. This header is also compiled for Hexagon, without
// a C++ library.
#pragma once

#include <stdint.h>

namespace cu2cl::dsp {

// Nothing is mapped below the program, so that indexing a null pointer faults.
constexpr uint32_t program_address = 0x10000000;
constexpr uint32_t local_address = 0x20000000;
constexpr uint32_t local_bytes = 768 << 10;
constexpr uint32_t stacks_address = 0x28000000;
constexpr uint32_t stacks_bytes = 256 << 20;
constexpr uint32_t arena_address = 0x50000000;
constexpr uint32_t global_bytes = 2U << 30;
/// With room for the gaps between buffers.
constexpr uint32_t arena_bytes = global_bytes + (64 << 20);

/// Of HVX. The last loads of a loop may read this many bytes too far, so each memory has room after its end.
constexpr uint32_t vector_bytes = 128;
constexpr uint32_t most_bytes_too_far = 16 * vector_bytes;
constexpr uint32_t buffer_alignment = 128;
constexpr uint32_t max_group_size = 1024;
constexpr uint32_t max_argument_bytes = 8192;

// The file descriptors that a Hexagon process starts with.
constexpr int channel_descriptor = 3;
constexpr int arena_descriptor = 4;
constexpr int executable_descriptor = 5;

/// Followed by `argument_bytes` of arguments.
struct Launch {
    uint32_t kernel;
    uint32_t dimensions;
    uint32_t offset[3];
    uint32_t global_size[3];
    uint32_t local_size[3];
    uint32_t stack_bytes;  // for one work-item
    uint32_t has_barrier;
    uint32_t argument_bytes;
    uint32_t arena_bytes_in_use;  // the rest faults
};

enum class MessageKind : uint32_t { ready, print, done, fault };

struct MessageHeader {
    MessageKind kind;
    uint32_t bytes;
};

/// The body of `done`.
struct Counts {
    uint64_t packets;
    uint64_t instructions;
};

enum class FaultKind : uint32_t {
    bad_address,
    misaligned,
    divergent_barrier,
    stack_overflow,
    bad_instruction,
    trap,
    no_memory,
};

/// The body of `fault`.
struct Fault {
    FaultKind kind;
    uint32_t line;  // 0 if unknown
    uint32_t address;
    uint32_t alignment;
    uint32_t global_id[3];
};

enum class PrintKind : uint8_t { integer, floating, pointer };

/// The body of `print` is the arguments of printf, format first, without padding: each is this, then its lanes.
struct PrintItem {
    PrintKind kind;
    uint8_t lane_bytes;
    uint8_t lanes;
};

}  // namespace cu2cl::dsp
