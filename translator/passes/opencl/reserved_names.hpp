// The names that OpenCL C, or a driver's dialect of it, has a meaning for.
#pragma once

#include <string>

namespace cu2cl::passes {

/// A keyword, type or macro, which nothing can be named.
bool is_reserved_word(const std::string& name);

/// A built-in function, which a variable may hide.
bool is_opencl_function(const std::string& name);

}  // namespace cu2cl::passes
