// Which of the forms of a module a device runs.
#pragma once

#include <cu2cl/internal/program.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cu2cl::runtime {

/// The first form that has the kernel, or null.
const Form* first_form_with(const Program& program, std::string_view kernel);

/// Those that `device` runs and that have the kernel, the best first.
std::vector<const Form*> forms_for(const Program& program, const Device& device, std::string_view kernel);

/// Why the form that `device` prefers does not have the kernel, as a clause; empty if no form says.
std::string why_left_out(const Program& program, const Device& device, std::string_view kernel);

}  // namespace cu2cl::runtime
