#include <cuda_profiler_api.h>

template <class F> __global__ void apply(F f) { f(); }

int main() {
    int count = 0;
    apply<<<1, 1>>>([&] __device__() { count++; });  // error: captures by reference
    cudaIpcMemHandle_t *handle = nullptr;  // error: 'cudaIpcMemHandle_t' has no counterpart
}
