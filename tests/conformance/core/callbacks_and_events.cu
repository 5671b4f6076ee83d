// Host callbacks in stream order, events between streams and threads, queries while a stream is held, elapsed time.
#include <atomic>
#include <chrono>
#include <thread>
#include "support.h"

__global__ void append(int *data, int digit) { data[threadIdx.x] = data[threadIdx.x] * 10 + digit; }

static std::atomic<bool> released{false};
static void CUDART_CB hold(void *) { while (!released) std::this_thread::yield(); }
static void CUDART_CB nap(void *) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }
static void CUDART_CB negate(void *data) { *(int *)data = -*(int *)data; }
static void CUDART_CB announce(cudaStream_t, cudaError_t status, void *data) { printf("callback: status %d, value %d\n", status, *(int *)data); }

int main() {
    int *d = device_zeros<int>(16), *pinned, least, greatest;
    cudaMallocHost(&pinned, sizeof(int));
    cudaStream_t first, second, loose;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStreamCreate(&first);
    cudaStreamCreateWithPriority(&second, cudaStreamDefault, greatest);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEvent_t start, stop, untimed, unused;
    cudaEventCreate(&start), cudaEventCreate(&unused);
    cudaEventCreateWithFlags(&stop, cudaEventBlockingSync);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

    append<<<1, 4, 0, first>>>(d, 1);
    cudaMemcpyAsync(pinned, d, sizeof(int), cudaMemcpyDeviceToHost, first);
    cudaStreamAddCallback(first, announce, pinned, 0);
    cudaLaunchHostFunc(first, negate, pinned);
    cudaMemcpyAsync(d + 1, pinned, sizeof(int), cudaMemcpyHostToDevice, first);
    cudaEventRecord(untimed, first);
    cudaStreamWaitEvent(loose, untimed, 0);
    append<<<1, 4, 0, loose>>>(d, 2);
    cudaEventRecord(untimed, loose);
    cudaStreamWaitEvent(second, untimed);
    cudaStreamWaitEvent(second, unused);
    append<<<1, 4, 0, second>>>(d, 3);
    append<<<1, 4>>>(d, 4);
    append<<<1, 4, 0, first>>>(d, 5);
    list("ordered", d, 4);

    float ms = -1;
    cudaEventRecord(start, first);
    cudaLaunchHostFunc(first, hold, nullptr);
    cudaEventRecord(stop, first);
    printf("held: stream %d", cudaStreamQuery(first));
    printf(", event %d", cudaEventQuery(stop));
    printf(", time %d", cudaEventElapsedTime(&ms, start, stop));
    printf(", other stream %d\n", cudaStreamSynchronize(loose));
    released = true;
    cudaEventSynchronize(stop);
    cudaStreamSynchronize(first);
    printf("released: stream %d, event %d, unused event %d\n", cudaStreamQuery(first), cudaEventQuery(stop), cudaEventQuery(unused));
    printf("no time from an untimed event %d", cudaEventElapsedTime(&ms, start, untimed));
    printf(" or an unused one %d\n", cudaEventElapsedTime(&ms, start, unused));
    cudaGetLastError();

    cudaEventRecord(start, second);
    cudaEventSynchronize(start);
    cudaLaunchHostFunc(second, nap, nullptr);
    append<<<1, 4, 0, second>>>(d, 6);
    cudaEventRecord(stop, second);
    cudaStreamDestroy(second);  // Its work still finishes.
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    printf("a nap of 30 ms is timed %d\n", ms > 25 && ms < 60000);

    std::vector<std::thread> threads;
    for (int k = 1; k < 4; k++)
        threads.emplace_back([=] {
            for (int digit = k; digit < k + 5; digit++) append<<<1, 4, 0, cudaStreamPerThread>>>(d + 4 * k, digit);
            cudaStreamSynchronize(cudaStreamPerThread);
            cudaSetDevice(-5);  // Each thread has its own last error.
        });
    for (std::thread &thread : threads) thread.join();
    list("threads", d, 16);
    unsigned flags;
    cudaStreamGetFlags(loose, &flags);
    printf("flags %u\n", flags);
    return finish();
}
