// Prints functions and their statements.
#pragma once

#include "emit/code_writer.hpp"
#include "ir/ir.hpp"

namespace cu2cl::emit {

void write_function(CodeWriter& out, const ir::Function& function);

/// With its address space, alignment and initialiser, and without a semicolon.
std::string spell_variable(const ir::Variable& variable, const std::optional<ir::Expr>& initializer);

}  // namespace cu2cl::emit
