#include "ir/host_pointers.hpp"

#include <atomic>

#include "base/errors.hpp"

namespace cu2cl::ir {
namespace {

/// 0 until it is set.
std::atomic<unsigned> pointer_bytes = 0;

}  // namespace

void set_host_pointer_bytes(unsigned bytes) {
    unsigned known = 0;
    if (pointer_bytes.compare_exchange_strong(known, bytes) || known == bytes) return;
    throw UsageError(
        "some of these files are compiled for a 32-bit host and some for a 64-bit one; take each kind apart");
}

unsigned host_pointer_bytes() { return pointer_bytes == 4 ? 4 : 8; }

Scalar host_address_scalar() { return host_pointer_bytes() == 4 ? Scalar::UInt : Scalar::ULong; }

}  // namespace cu2cl::ir
