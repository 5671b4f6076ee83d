// 3D and 2D copies and memsets with offsets, direction by cudaMemcpyDefault, and pinned, registered and mapped memory.
#include "support.h"

__device__ short table[6];

__global__ void stamp(cudaPitchedPtr volume, cudaExtent extent) {
    size_t x = threadIdx.x, y = threadIdx.y, z = blockIdx.z;
    if (x * sizeof(int) >= extent.width) return;
    char *slice = (char *)volume.ptr + z * volume.pitch * volume.ysize;
    ((int *)(slice + y * volume.pitch))[x] += 1000 * (z + 1);
}

__global__ void twice(int *data) { data[threadIdx.x] = 2 * data[threadIdx.x] + table[threadIdx.x % 6]; }

static void print(const char *name, const int *h, int n) { printf("%s: %08x, %d %d %d\n", name, digest(h, n * sizeof(int)), h[0], h[n / 2], h[n - 1]); }

int main() {
    const int w = 7, h = 5, depth = 4, n = w * h * depth;
    const size_t row = w * sizeof(int);
    int source[n], back[n];
    for (int &v : source) v = rnd(900);
    cudaExtent whole = make_cudaExtent(row, h, depth), part = make_cudaExtent(3 * sizeof(int), 2, 2);
    cudaPitchedPtr a, b;
    cudaMalloc3D(&a, whole);
    cudaMalloc3D(&b, whole);
    printf("pitch fits %d, sizes %zu %zu\n", a.pitch >= row, a.xsize, a.ysize);
    cudaMemset3D(b, 1, whole);
    cudaMemset3D(b, 0, part);

    cudaMemcpy3DParms in = {0};
    in.srcPtr = make_cudaPitchedPtr(source, row, w, h), in.dstPtr = a, in.extent = whole, in.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&in);
    stamp<<<dim3(1, 1, depth), dim3(8, h)>>>(a, whole);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemcpy3DParms across = {0};
    across.srcPtr = a, across.srcPos = make_cudaPos(2 * sizeof(int), 1, 2);
    across.dstPtr = b, across.dstPos = make_cudaPos(4 * sizeof(int), 3, 1);
    across.extent = part, across.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3DAsync(&across, stream);
    cudaMemset2DAsync((char *)b.ptr + b.pitch + 5, b.pitch, 0x7f, 6, 3, stream);
    cudaMemcpy3DParms out = {0};
    out.srcPtr = b, out.dstPtr = make_cudaPitchedPtr(back, row, w, h), out.extent = whole, out.kind = cudaMemcpyDefault;
    cudaMemcpy3D(&out);
    print("volume", back, n);
    out.srcPtr = a, out.dstPos = make_cudaPos(sizeof(int), 2, 1), out.extent = part;
    cudaMemcpy3D(&out);
    print("window", back, n);
    cudaMemcpy2D(back + 1, 3 * sizeof(int), (int *)a.ptr + 2, a.pitch, sizeof(int), h * depth, cudaMemcpyDefault);
    print("column", back, n);
    cudaMemcpy2D(back, row, source + 1, 2 * row, 8, 4, cudaMemcpyHostToHost);
    print("host to host", back, n);
    out.extent.width = a.pitch + 4;
    printf("too wide %d", cudaMemcpy3D(&out) != cudaSuccess);
    printf(", narrow pitch %d", cudaMemcpy2D(back, 4, a.ptr, a.pitch, 8, 2, cudaMemcpyDeviceToHost));
    cudaGetLastError();
    printf(", empty %d %d\n", cudaMemcpy(back, a.ptr, 0, cudaMemcpyDeviceToHost), cudaMemset2D(a.ptr, a.pitch, 0, 0, 3));

    int *pinned, *mapped, *alias, *d = device_zeros<int>(12);
    cudaMallocHost(&pinned, 12 * sizeof(int));
    cudaHostAlloc(&mapped, 12 * sizeof(int), cudaHostAllocMapped);
    cudaHostGetDevicePointer(&alias, mapped, 0);
    for (int k = 0; k < 12; k++) pinned[k] = k, mapped[k] = 100 + k;
    short shorts[6] = {1, 2, 3, 4, 5, 6};
    cudaMemcpyToSymbolAsync(table, shorts, 8, 2, cudaMemcpyHostToDevice, stream);
    shorts[0] = 99;  // Pageable memory has been read when the call returns.
    cudaMemcpyAsync(d, pinned, 12 * sizeof(int), cudaMemcpyDefault, stream);
    cudaMemsetAsync((char *)d + 5, 1, 2, stream);
    twice<<<1, 12, 0, stream>>>(d);
    twice<<<1, 12, 0, stream>>>(alias);
    cudaMemcpyFromSymbolAsync(d + 10, table, 4, 4, cudaMemcpyDeviceToDevice, stream);
    cudaMemcpyAsync(pinned, d, 12 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    print("pinned", pinned, 12);
    print("mapped", mapped, 12);
    std::vector<int> ordinary(4096);
    cudaHostRegister(ordinary.data(), 4096 * sizeof(int), cudaHostRegisterDefault);
    cudaMemcpyAsync(&ordinary[7], d, 12 * sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaHostUnregister(ordinary.data());
    print("registered", &ordinary[7], 12);
    for (void *p : {(void *)(d + 3), (void *)pinned, (void *)back}) {
        cudaPointerAttributes attributes;
        cudaPointerGetAttributes(&attributes, p);
        printf("memory type %d\n", attributes.type);
    }
    cudaFreeHost(pinned), cudaFreeHost(mapped), cudaFree(a.ptr), cudaFree(b.ptr);
    return finish();
}
