// Prints functions and their statements.
#pragma once

#include "ir/ir.hpp"
#include "writers/opencl/code_writer.hpp"

namespace cu2cl::writers {

void write_function(CodeWriter& out, const ir::Function& function);
/// What stands on a line before a __kernel; may be empty.
std::string attribute_of(const ir::Function& kernel);

/// With its address space, alignment and initialiser, and without a semicolon.
std::string spell_variable(const ir::Variable& variable, const std::optional<ir::Expr>& initializer);

}  // namespace cu2cl::writers
