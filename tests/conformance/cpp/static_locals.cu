// Static variables inside device functions last from launch to launch, and are shared by all threads and kernels.
#include "../core/support.h"

__device__ unsigned ticket() {
    static unsigned next = 40;
    return atomicAdd(&next, 1);
}

__global__ void draw(unsigned *sum) { atomicAdd(sum, ticket()); }

__global__ void remember(unsigned *out) {
    static int history[3] = {7};
    history[2] = history[1], history[1] = history[0], history[0] = ticket();
    for (int k = 0; k < 3; k++) out[k] = history[k];
}

int main() {
    unsigned *out = device_zeros<unsigned>(4);
    for (int round = 0; round < 2; round++) {
        draw<<<2, 5>>>(out + 3);
        remember<<<1, 1>>>(out);
        list("history and sum", out, 4);
    }
    return finish();
}
