// Both sides get the host compiler's answers, and the line numbers of this file.
#include <cuda_runtime.h>

#include "check.h"

#ifndef __has_feature
#define __has_feature(x) 0
#endif
#define HAS(name) __has_attribute(name)
#define VECTORS ext_vector_type
#define SAME(x) x

// Libraries keep Clang's answers, and their own operators.
#include <algorithm>
#include <cstring>

struct Answers {
    int values[10];
};

__managed__ Answers on_device;

__device__ int removed_from_the_host() {
    // So are these lines.
    return __LINE__;
}

__host__ __device__ Answers answers() {
    Answers found{};
#if __has_builtin(__builtin_assume)
    found.values[0] = 1;
#endif
#if __has_feature(cxx_rvalue_references)
    found.values[1] = 1;
#endif
#if SAME(HAS(VECTORS))
    found.values[2] = 1;
#endif
#if __has_cpp_attribute(clang::fallthrough)
    found.values[3] = 1;
#endif
#if defined(__has_warning) || defined(__is_identifier)
    found.values[4] = 1;
#endif
#if __has_attribute(noclone)
    found.values[5] = 1;
#endif
#if __has_builtin(__builtin_expect) && !__has_builtin(no_such_thing) && __has_attribute(always_inline)
    found.values[6] = 1;
#endif
    found.values[7] = __has_cpp_attribute(nodiscard);
    found.values[8] = __LINE__;
    return found;
}

#ifdef NEVER_DEFINED
__global__ void ask() {}
#else
__global__ void ask() {
    on_device = answers();
    on_device.values[9] = removed_from_the_host();
}
#endif

int main() {
    ask<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    const Answers on_host = answers();
    for (int i = 0; i < 9; ++i) CHECK(on_device.values[i] == on_host.values[i]);
    CHECK(on_host.values[6] == 1);
    CHECK(__LINE__ == on_device.values[9] + 46);
    CHECK(strcmp(R"(
text
)",
                 "\ntext\n") == 0);
    return verdict();
}
