// Properties, attributes and occupancy agree with each other and with what really launches; error names; cudaDeviceReset.
#include "support.h"

__device__ int launches = 7;

__global__ void __launch_bounds__(128) bounded(int *out) {
    __shared__ int staged[256];
    staged[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) *out = staged[blockDim.x - 1] + launches++;
}

__global__ void count(int *out, int n) {
    extern __shared__ char room[];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        room[threadIdx.x] = 1;
        atomicAdd(out, room[threadIdx.x]);
    }
}

static int attribute(cudaDeviceAttr which) {
    int value = -1;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

static void show(const char *what, int value) { printf("%s: %d\n", what, value); }

int main() {
    int devices = 0, device = -1, version = 0, *out = device_zeros<int>(1);
    cudaDeviceProp p;
    cudaGetDeviceCount(&devices), cudaSetDevice(0), cudaGetDevice(&device), cudaGetDeviceProperties(&p, device);
    cudaRuntimeGetVersion(&version);
    show("a device", devices >= 1 && device == 0 && p.name[0] != 0 && p.major >= 3 && version >= 12000);
    show("warp", p.warpSize);
    show("threads", p.maxThreadsPerBlock >= 256 && p.maxThreadsDim[0] >= 256 && p.maxGridSize[1] >= 65535);
    show("memory", p.sharedMemPerBlock >= 16384 && p.totalConstMem >= 65536 && p.multiProcessorCount >= 1);
    show("resident threads", p.maxThreadsPerMultiProcessor >= p.maxThreadsPerBlock);
    show("thread attributes", attribute(cudaDevAttrMaxThreadsPerBlock) == p.maxThreadsPerBlock && attribute(cudaDevAttrWarpSize) == p.warpSize);
    show("shape attributes", attribute(cudaDevAttrMultiProcessorCount) == p.multiProcessorCount && attribute(cudaDevAttrMaxBlockDimZ) == p.maxThreadsDim[2]);
    show("memory attributes", attribute(cudaDevAttrMaxSharedMemoryPerBlock) == (int)p.sharedMemPerBlock && attribute(cudaDevAttrClockRate) > 0);
    show("capability attributes", attribute(cudaDevAttrComputeCapabilityMajor) == p.major && attribute(cudaDevAttrComputeCapabilityMinor) == p.minor);
    size_t available = 0, total = 0;
    cudaMemGetInfo(&available, &total);
    show("free memory", available > 0 && available <= total && total <= p.totalGlobalMem);
    show("misalignment", (size_t)out % 256);

    cudaFuncAttributes f;
    cudaFuncGetAttributes(&f, bounded);
    show("static shared", f.sharedSizeBytes);
    show("bound", f.maxThreadsPerBlock);
    show("kernel cache", cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));
    show("device cache", cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    show("dynamic shared", cudaFuncSetAttribute(count, cudaFuncAttributeMaxDynamicSharedMemorySize, 16384));
    int grid = 0, block = 0, resident = 0, crowded = 0;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
    show("bounded suggestion", grid >= 1 && block >= 1 && block <= 128);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, count, 1024, 192);
    show("limited suggestion", grid >= 1 && block >= 1 && block <= 192);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, count, block, 1024);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&crowded, count, block, 16384);
    show("occupancy", crowded >= 1 && crowded <= resident && resident * block <= p.maxThreadsPerMultiProcessor);
    int n = 1000;
    void *arguments[] = {&out, &n};
    cudaLaunchKernel((void *)count, dim3(min(grid, 4)), dim3(block), arguments, 1024, 0);
    list("counted", out, 1);
    bounded<<<1, 129>>>(out);
    show("past the bound", cudaGetLastError() != cudaSuccess);
    bounded<<<1, 128>>>(out);
    list("bounded", out, 1);

    void *huge = &n;
    show("no such device", cudaSetDevice(devices));
    show("no such properties", cudaGetDeviceProperties(&p, -1));
    show("too large", cudaMalloc(&huge, (size_t)1 << 60));
    show("peek", cudaPeekAtLastError());
    show("free null", cudaFree(nullptr));
    show("last error", cudaGetLastError());
    show("cleared", cudaGetLastError());
    show("empty allocation", cudaMalloc(&huge, 0) == cudaSuccess && huge == nullptr);
    show("past a symbol", cudaMemcpyToSymbol(launches, &total, sizeof total));
    for (cudaError_t e : {cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration, cudaErrorNotReady})
        printf("%d %s: %s\n", e, cudaGetErrorName(e), cudaGetErrorString(e));
    cudaGetLastError();

    show("reset", cudaDeviceReset());
    out = device_zeros<int>(1);
    bounded<<<1, 128>>>(out);
    list("after a reset", out, 1);
    return finish();
}
