// What the runtime API returns for wrong and borderline calls. api_errors.expected is the output under CUDA.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) (printf("%s: %d\n", #call, (int)(call)), cudaGetLastError())

__device__ int counter[2];
int not_a_symbol;

__global__ void __launch_bounds__(64) touch(int* data) {
    extern __shared__ int room[];
    room[threadIdx.x] = counter[0];
    data[threadIdx.x] = room[threadIdx.x];
}

static char *device, *pinned, *managed, host[8192], registered[8192];

static void allocation() {
    void* p = host;
    size_t pitch = 1;
    unsigned flags = 0;
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaMallocManaged(&p, 0));
    SHOW(cudaMallocManaged(&p, 4, 0));
    SHOW(cudaMallocHost(&p, 0));
    SHOW(cudaHostAlloc(&p, 4, 0x100));
    SHOW(cudaMallocPitch(&p, &pitch, 0, 4));
    SHOW(cudaMallocPitch(&p, &pitch, 513, 2));
    SHOW(pitch);
    SHOW(cudaFree((char*)p + 4));
    SHOW(cudaFree(p));
    SHOW(cudaFree(p));
    SHOW(cudaFree(host));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaHostRegister(registered, 0, 0));
    SHOW(cudaHostRegister(registered, 4096, 0));
    SHOW(cudaHostRegister(registered + 8, 16, 0));
    SHOW(cudaHostRegister(pinned, 16, 0));
    SHOW(cudaHostUnregister(registered + 8));
    SHOW(cudaHostUnregister(registered));
    SHOW(cudaHostUnregister(registered));
    SHOW(cudaHostGetDevicePointer(&p, host, 0));
    SHOW(cudaHostGetDevicePointer(&p, pinned + 4, 0));
    SHOW(cudaHostGetFlags(&flags, pinned));
    SHOW(flags);
    for (char* pointer : {device + 1, pinned + 1, managed + 1, host}) {
        cudaPointerAttributes a;
        const int status = cudaPointerGetAttributes(&a, pointer);
        printf("attributes %d: type %d, device %d, device pointer %d, host pointer %d\n", status, a.type, a.device,
               a.devicePointer == pointer, a.hostPointer == pointer);
    }
    const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
    SHOW(cudaMemPrefetchAsync(managed, 1024, gpu, 0));
    SHOW(cudaMemPrefetchAsync(device, 1024, gpu, 0));
    SHOW(cudaMemAdvise(managed, 1024, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(device, 1024, cudaMemAdviseSetReadMostly, gpu));
}

static void copies() {
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(device, host, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(device, host, 1025, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, device + 1000, 25, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned + 1000, device, 25, cudaMemcpyDeviceToHost));
    char* const kinds[] = {device, pinned, managed, host};
    for (int kind = 0; kind <= 4; kind++) {
        printf("kind %d, to and from device, pinned, managed, pageable:", kind);
        for (char* to : kinds) {
            for (char* from : kinds) printf(" %d", cudaMemcpy(to, from + 512, 4, (cudaMemcpyKind)kind));
            printf(",");
        }
        printf("\n");
    }
    cudaGetLastError();
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 512, host, 16, 16, 3, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset(nullptr, 0, 4));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset(device, 0, 1025));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMemset2D(device, 8, 0, 16, 1));
    SHOW(cudaMemcpyToSymbol(not_a_symbol, host, 4));
    SHOW(cudaMemcpyToSymbol(counter, host, 4, 5));
    SHOW(cudaMemcpyToSymbol(counter, host, 0, 8));
    SHOW(cudaMemcpyToSymbol(counter, host, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(device, counter, 4, 4, cudaMemcpyDeviceToDevice));
}

static void streams() {
    cudaStream_t stream;
    cudaEvent_t event;
    int priority = 0;
    SHOW(cudaStreamCreateWithFlags(&stream, 2));
    SHOW(cudaStreamCreateWithPriority(&stream, 0, 100));
    SHOW(cudaStreamGetPriority(stream, &priority));
    SHOW(priority);
    SHOW(cudaStreamDestroy(nullptr));
    SHOW(cudaStreamWaitEvent(stream, nullptr));
    SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
    SHOW(cudaEventCreateWithFlags(&event, 0x100));
    SHOW(cudaEventCreate(&event));
    SHOW(cudaEventSynchronize(event));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaEventElapsedTime(nullptr, event, event));
}

static void device_and_kernels() {
    int number = 0;
    unsigned flags = 0;
    size_t limit = 0;
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
    SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaSetDeviceFlags(3));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    SHOW(cudaGetDeviceFlags(&flags));
    SHOW(flags);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    SHOW(limit);
    SHOW(cudaFuncSetAttribute(touch, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, touch, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, touch, 2048, 0));
    SHOW(number);

    void* arguments[] = {&device};
    SHOW(cudaLaunchKernel(touch, 0, 1, arguments, 256));
    SHOW(cudaLaunchKernel(touch, 1, 0, arguments, 256));
    SHOW(cudaLaunchKernel(touch, dim3(1, 65536), 1, arguments, 256));
    SHOW(cudaLaunchKernel(touch, 1, 2048, arguments, 256));
    SHOW(cudaLaunchKernel(touch, 1, 65, arguments, 260));
    SHOW(cudaLaunchKernel(touch, 1, 1, arguments, 49153));
    SHOW(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize, 256));
    SHOW(cudaLaunchKernel(touch, 1, 1, arguments, 257));
    SHOW(cudaLaunchKernel(touch, 1, 64, arguments, 256));
    SHOW(cudaDeviceSynchronize());
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaMalloc(&device, 1024);
    cudaMallocHost(&pinned, 1024);
    cudaMallocManaged(&managed, 1024);
    allocation();
    copies();
    streams();
    device_and_kernels();
}
