// The layout of Packet depends on the build, so the kernel reads 42 only if both sides have the same macros.
#include <cstdio>

#ifdef __SSE4_2__
#define LANES 8
#else
#define LANES 4
#endif
#ifndef REAL
#define REAL float
#endif

struct Packet {
    REAL v[LANES];
#ifndef NDEBUG
    REAL checked;
#endif
#if __GNUC__ >= 4
    REAL modern;
#endif
#ifdef __OPTIMIZE__
    REAL fast[2];
#endif
};

__global__ void look(int* out, const Packet* packets) {
    out[0] = packets[1].v[0];
    out[1] = sizeof(Packet);
#ifdef __CUDA_ARCH__
    out[2] = __CUDA_ARCH__;
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    out[3] = 1;
#endif
}

int main() {
    Packet packets[2] = {}, *on_device;
    packets[1].v[0] = 42;
    int seen[4] = {}, *out;
    cudaMalloc(&on_device, sizeof packets);
    cudaMalloc(&out, sizeof seen);
    cudaMemcpy(on_device, packets, sizeof packets, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof seen);
    look<<<1, 1>>>(out, on_device);
    cudaMemcpy(seen, out, sizeof seen, cudaMemcpyDeviceToHost);
#ifdef VERBOSE
    std::printf("verbose: ");
#endif
    std::printf("%d, %d of %zu bytes, arch %d, streams %d\n", seen[0], seen[1], sizeof(Packet), seen[2], seen[3]);
}
