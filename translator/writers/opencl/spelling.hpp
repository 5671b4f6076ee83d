// How OpenCL C spells types and expressions. This is the one place that decides on parentheses.
#pragma once

#include <string>

#include "ir/ir.hpp"

namespace cu2cl::writers {

/// `__global const float* name`. `home` is where the object itself lies; `name` may be empty.
std::string spell_declaration(const ir::Type& type, const std::string& name, ir::Space home = ir::Space::Private);

/// The typedef that stands for a type with may_alias.
std::string aliased_name(const ir::Type& type);

std::string spell(const ir::Expr& expr);
/// In parentheses unless it is a single term, as a macro's value needs.
std::string spell_term(const ir::Expr& expr);
/// After `=` in a declaration.
std::string spell_initializer(const ir::Expr& expr);

}  // namespace cu2cl::writers
