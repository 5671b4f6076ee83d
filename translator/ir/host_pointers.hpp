// The width of the host's pointers. It decides the layout of all that the host and its kernels share, so it is one for
// a whole run of the translator.
#pragma once

#include "ir/types.hpp"

namespace cu2cl::ir {

/// Call before a file is read, with 4 or 8. Throws UsageError if an earlier call gave the other.
void set_host_pointer_bytes(unsigned bytes);
unsigned host_pointer_bytes();
/// The host's uintptr_t.
Scalar host_address_scalar();

}  // namespace cu2cl::ir
