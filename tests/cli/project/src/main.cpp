#include <cstdio>

#include "steps.h"

int main() {
    int result = 0;
    int* value = upload(7);
    times(value, nullptr);
    plus(value);
    cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
    std::printf("%d %.1f\n", result, plus_half(2));
}
