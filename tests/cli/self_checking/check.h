// For programs whose right values follow from the language, or from the host's own computation.
#pragma once

#include <cstdio>

inline int failures = 0;

#define CHECK(condition) ((condition) ? 0 : (++failures, printf("line %d: not %s\n", __LINE__, #condition)))

inline int verdict() {
    CHECK(cudaGetLastError() == cudaSuccess);
    puts(failures == 0 ? "PASS" : "FAIL");
    return failures;
}
