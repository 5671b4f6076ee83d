// nvcc links `extern "C"` device functions by name, whatever qualifiers each file gives them.
#include "check.h"

namespace library {
extern "C" __device__ int total(int* values, int count);
extern "C" __device__ const int* last(const int* values, int count);
}

__global__ void use(int* values) { values[0] = library::total(values, 3) + 100 * *library::last(values, 3); }

int main() {
    int* values;
    cudaMallocManaged(&values, 3 * sizeof(int));
    for (int i = 0; i < 3; i++) values[i] = i + 1;
    use<<<1, 1>>>(values);
    CHECK(cudaDeviceSynchronize() == cudaSuccess && values[0] == 306);
    return verdict();
}
