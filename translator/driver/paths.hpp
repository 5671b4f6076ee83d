// Paths as other programs must be given them.
#pragma once

#include <string>
#include <vector>

namespace cu2cl::driver {

/// The path, spelt so that no program takes it for an option or a file of options.
std::string as_operand(const std::string& path);

/// A rule for Make or Ninja, without a recipe.
std::string make_rule(const std::string& target, const std::vector<std::string>& prerequisites);

}  // namespace cu2cl::driver
