// One text is device code in one inclusion, and host code in the other.
#include "check.h"

namespace on_device {
#define QUALIFIER __device__
#include "included_twice.inc"
#undef QUALIFIER
}  // namespace on_device

namespace on_host {
#define QUALIFIER
#include "included_twice.inc"
}  // namespace on_host

__global__ void run(int* out) { on_device::fill(out); }

int main() {
    int* values = nullptr;
    CHECK(cudaMallocManaged(&values, 2 * sizeof(int)) == cudaSuccess);
    on_host::fill(values);
    run<<<1, 1>>>(values + 1);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(values[0] == 21 && values[1] == 21);
    return verdict();
}
