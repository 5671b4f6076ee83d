#pragma once

#include <dlfcn.h>

namespace cu2cl::test {

/// A sanitizer has memory of its own and holds freed memory back, so that resident memory says nothing.
inline bool sanitized() { return dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr; }

}  // namespace cu2cl::test
