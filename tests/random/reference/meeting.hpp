// What a thread of the reference asks of its scheduler.
#pragma once
#include <cstdint>

namespace reference {

struct Index {
    unsigned x, y, z;
};

enum class Operation : std::uint8_t {
    sync,
    shuffle,
    shuffle_up,
    shuffle_down,
    shuffle_xor,
    ballot,
    any,
    all,
    match_any,
    match_all,
    add,
    min,
    max,
    signed_min,
    signed_max,
    bit_and,
    bit_or,
    bit_xor
};

/// Lanes meet if their operation, mask and size are the same.
struct Request {
    Operation operation;
    unsigned mask;
    std::uint64_t value;
    unsigned size;
    unsigned operand = 0;
    unsigned width = 32;
};

/// What `lane` gets when `lanes` meet, with a request for each lane of the warp. Where CUDA leaves it open, `junk`.
std::uint64_t result_of(const Request* requests, unsigned lanes, unsigned lane, std::uint64_t junk);

std::uint64_t meet_warp(const Request& request);
/// Returns how many of the threads that are left voted.
int meet_block(bool vote, int line);
void wait();
void fence();
unsigned lane();

}  // namespace reference
