// Checks what passes and writers take for granted, so that a faulty pass gives an internal error and not a wrong
// kernel.
#pragma once

#include <string_view>

#include "ir/ir.hpp"
#include "ir/stage.hpp"

namespace cu2cl::ir {

/// Throws InternalError. That barriers converge takes an analysis: see analysis/convergence.hpp.
void verify(const Module& module, Stage stage);

[[noreturn]] void report_fault(std::string_view fault, const Function& function, const Location& where);

}  // namespace cu2cl::ir
