#include <algorithm>

#include "meeting.hpp"

namespace reference {
namespace {

/// The pseudo-code of shfl.sync.
unsigned source_of(const Request& request, unsigned lane) {
    const int own = static_cast<int>(lane);
    const int operand = static_cast<int>(request.operand % 32);
    const int segment = static_cast<int>(32 - request.width);
    const int first = own & segment;
    const int last = first | (31 & ~segment);
    switch (request.operation) {
    case Operation::shuffle_up: return own - operand >= first ? own - operand : own;
    case Operation::shuffle_down: return own + operand <= last ? own + operand : own;
    case Operation::shuffle_xor: return (own ^ operand) <= last ? own ^ operand : own;
    default: return first | (operand & ~segment);
    }
}

unsigned reduced(Operation operation, unsigned a, unsigned b) {
    switch (operation) {
    case Operation::add: return a + b;
    case Operation::min: return std::min(a, b);
    case Operation::max: return std::max(a, b);
    case Operation::signed_min: return std::min(static_cast<int>(a), static_cast<int>(b));
    case Operation::signed_max: return std::max(static_cast<int>(a), static_cast<int>(b));
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    default: return a ^ b;
    }
}

}  // namespace

std::uint64_t result_of(const Request* requests, unsigned lanes, unsigned lane, std::uint64_t junk) {
    const Request& own = requests[lane];
    const auto having = [&](std::uint64_t value) {
        unsigned found = 0;
        for (unsigned other = 0; other < 32; ++other)
            if ((lanes >> other & 1) != 0 && requests[other].value == value) found |= 1U << other;
        return found;
    };
    switch (own.operation) {
    case Operation::sync: return 0;
    case Operation::shuffle:
    case Operation::shuffle_up:
    case Operation::shuffle_down:
    case Operation::shuffle_xor: {
        const unsigned source = source_of(own, lane);
        return (lanes >> source & 1) != 0 ? requests[source].value : junk;
    }
    case Operation::ballot: return lanes & ~having(0);
    case Operation::any: return having(0) != lanes ? 1 : 0;
    case Operation::all: return having(0) == 0 ? 1 : 0;
    case Operation::match_any: return having(own.value);
    case Operation::match_all: return having(own.value) == lanes ? lanes : 0;
    default:
        unsigned total = own.value;
        for (unsigned other = 0; other < 32; ++other)
            if ((lanes >> other & 1) != 0 && other != lane)
                total = reduced(own.operation, total, requests[other].value);
        return total;
    }
}

}  // namespace reference
