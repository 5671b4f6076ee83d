// A kernel sees each kind of memory aligned as the host does, however it looks.
#include <cstdint>

#include "../core/support.h"

__device__ char *align_up(char *p, size_t unit) { return (char *)(((uintptr_t)p + unit - 1) / unit * unit); }

__global__ void look(char *p, size_t unit, long long *out) {
    __shared__ __align__(16) char tile[64];
    out[0] = (uintptr_t)p % 256;
    out[1] = (char *)(((uintptr_t)p + 255) & ~(uintptr_t)255) - p;
    out[2] = (char *)((uintptr_t)p >> 8 << 8) - p;
    out[3] = (char *)(((uintptr_t)p + 15) & ~(uintptr_t)15) - p;
    out[4] = align_up(tile + 1, 16) - tile;
    char *aligned = align_up(p, unit);
    out[5] = aligned - p;
    *aligned = 42;
}

void show(const char *kind, char *p) {
    static long long *out = device_zeros<long long>(6);
    for (int offset : {0, 130}) {
        const size_t unit = 1024;
        look<<<1, 1>>>(p + offset, unit, out);
        const std::vector<long long> seen = download(out, 6);
        const long long on_host = -(uintptr_t)(p + offset) % unit;
        char mark = 0;
        cudaMemcpy(&mark, p + offset + on_host, 1, cudaMemcpyDefault);
        printf("%s + %d: %lld %lld %lld %lld %lld, as the host %d, mark %d\n", kind, offset, seen[0], seen[1], seen[2],
               seen[3], seen[4], seen[5] == on_host, mark);
    }
}

int main() {
    for (size_t size : {1200, 1328, 5000}) {
        char *p;
        size_t pitch;
        cudaMalloc(&p, size);
        show("device", p);
        cudaMallocPitch(&p, &pitch, size, 3);
        show("second row", p + pitch);
        cudaMallocAsync(&p, size, 0);
        show("pool", p);
        cudaMallocManaged(&p, size);
        show("managed", p);
        cudaMallocHost(&p, size);
        show("pinned", p);
    }
    return finish();
}
