// printf in kernels: every conversion, flag and length; strings; its order against the host's output; assert that holds.
#include <cassert>
#include <cinttypes>
#include <iostream>
#include "support.h"

#define TRACE(format, ...) printf("[%s] " format "\n", __func__, ##__VA_ARGS__)

__device__ const char *parity(int v) { return v % 2 ? "odd" : "even"; }
__device__ void note(const char *what, int v) { TRACE("%s %d is %s", what, v, parity(v)); }
__constant__ char unit[8] = "metres";

__global__ void formats(int i, long long l, float f, double d, const char *text) {
    printf("plain, 100%% \"quoted\" back\\slash\ttab\n");
    printf("%d %i %u %x %X %o %c|%5d|%-5d|%05d|%+d|% d|%#x|%#o|%.4d\n", i, i, i, i, 255, 8, 'A', 42, 42, 42, 42, 42, 42, 42, 42);
    printf("%ld %lu %lld %llu %llx %" PRId64 " %hd %hu\n", (long)l, (unsigned long)l, l, l, l, (int64_t)l, (short)i, (unsigned short)i);
    printf("%d %d %d %u\n", (char)i, (unsigned char)i, i < 0, threadIdx.x);
    printf("%f %.0f %.10f %e %.2E %g %G %10.3f|%-10.1f|%+.1f %#.0f %a\n", f, f, f, f, f, f, f * 0x1p-40f, f, f, f, f, f);
    printf("%f %lf %.17g %.15e %g\n", d, d, d, d, d * 1e300);
    printf("%f %f %g %5.1f\n", f / 0.0f * 1, -f / 0.0f, -0.0f, 1e10f);
    char own[4] = {'a', (char)('a' - i % 5), 'c', 0};
    printf("%s|%8s|%-8s|%.3s|%s|%s|%s|%s\n", "literal", "right", "left", "truncated", text, text + 5, unit, own);
    printf(i < 0 ? "chosen %d\n" : "other %d\n", 1);
    printf("no newline, ");
    printf("%s", "");
    int arguments = printf("%d %d %d\n", 1, 2, 3);
    printf("returned %d\n", arguments);
    note("value", i);
    TRACE("done");
}

__global__ void in_turn(int launch, int *out) {
    assert(blockDim.x == 3 && "one block of three");
    assert(out != nullptr);
    for (int turn = 2; turn >= 0; turn--) {
        if (threadIdx.x == turn) printf("launch %d thread %d sees %d\n", launch, threadIdx.x, (*out)++);
        __syncthreads();
    }
}

__global__ void chorus() { printf("la\n"); }

int main() {
    const char text[] = "from device memory";
    printf("host: first\n");
    formats<<<1, 1>>>(-1234567, -(1ll << 45) - 3, 3.14159274f, 0.1 + 1e-12, upload(std::vector<char>(text, text + sizeof text)));
    cudaDeviceSynchronize();
    int *out = device_zeros<int>(1);
    in_turn<<<1, 3>>>(1, out);
    printf("host: before the wait\n");
    cudaDeviceSynchronize();
    std::cout << "host: after the wait" << std::endl;
    in_turn<<<1, 3>>>(2, out);
    in_turn<<<1, 3>>>(3, out);
    int seen = download(out, 1)[0];
    printf("host: after a copy, %d\n", seen);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    chorus<<<2, 3, 0, stream>>>();
    cudaStreamSynchronize(stream);
    printf("host: last\n");
    return finish();
}
