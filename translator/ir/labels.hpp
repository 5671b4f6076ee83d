// The labels that only the calls and returns of a recursion lead to. The stack bounds how often, so they make no poll.
#pragma once

#include <string_view>

namespace cu2cl::ir {

inline constexpr std::string_view bounded_label_prefix = "cu2cl_";

}  // namespace cu2cl::ir
