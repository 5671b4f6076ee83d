// Three hundred shuffles in a row, behind an early return: the time to build must not explode.
#include "../core/support.h"

#define THREE(k)                            \
    v += __shfl_xor_sync(~0u, v, k);        \
    v ^= __shfl_down_sync(~0u, v, k) >> 3;  \
    v -= __shfl_up_sync(~0u, v, k) * 5;
#define FIFTEEN THREE(1) THREE(2) THREE(4) THREE(8) THREE(16)
#define SEVENTY_FIVE FIFTEEN FIFTEEN FIFTEEN FIFTEEN FIFTEEN

__global__ void mix(unsigned* data, int rows) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i / 32 >= rows) return;
    unsigned v = data[i];
    SEVENTY_FIVE SEVENTY_FIVE SEVENTY_FIVE SEVENTY_FIVE
    data[i] = v;
}

int main() {
    unsigned* data = device_random<unsigned>(256, 0, 99999);
    mix<<<2, 128>>>(data, 7);
    report("mixed", data, 256);
    return finish();
}
