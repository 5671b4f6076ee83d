// More blocks than the DSP forms count on.
#include <vector>

#include "check.h"

__global__ void number(int* out, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = i ^ 5;
}

int main() {
    constexpr int count = (1 << 21) + 3;
    int* out = nullptr;
    CHECK(cudaMalloc(&out, count * sizeof(int)) == cudaSuccess);
    number<<<count / 2 + 2, 2>>>(out, count);
    std::vector<int> numbers(count);
    CHECK(cudaMemcpy(numbers.data(), out, count * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += numbers[i] != (i ^ 5);
    CHECK(wrong == 0);
    return verdict();
}
