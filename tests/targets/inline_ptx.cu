// PTX with no portable form, which the nvidia form passes on.
#include "../conformance/core/support.h"

__global__ void add_wide(const unsigned *in, unsigned *out) {
    unsigned low = in[threadIdx.x] * 0x1234567u, high = 1, peer;
    asm("add.cc.u32 %0, %0, %2;\n\taddc.u32 %1, %1, %3;" : "+r"(low), "+r"(high) : "r"(0x90000000u), "n"(4));
    asm volatile("{ .reg .u32 t; mov.u32 t, %%smid; ld.global.u32 t, [%1]; shfl.sync.bfly.b32 %0, t, 1, 31, 0xff; }" : "=r"(peer) : "l"(in + threadIdx.x));
    out[threadIdx.x] = low % 1000 + 1000 * high + 10000 * peer;
}

__global__ void plain(unsigned *out) { out[threadIdx.x] = 7; }

int main() {
    unsigned *in = device_random<unsigned>(8, 0, 200), *out = device_zeros<unsigned>(8);
    plain<<<1, 8>>>(out);
    list("plain", out, 8);
    add_wide<<<1, 8>>>(in, out);
    printf("launch: %d\n", (int)cudaGetLastError());
    list("wide", out, 8);
    return finish();
}
