// Checks what the printer takes for granted, so that a faulty pass gives an internal error and not a wrong kernel.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::ir {

/// Throws InternalError. Once `has_spaces`, every pointer has an address space, and both sides of a copy agree on it.
void verify(const Module& module, const char* after_pass, bool has_spaces);

}  // namespace cu2cl::ir
