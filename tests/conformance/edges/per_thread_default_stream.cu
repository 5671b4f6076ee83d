// flags: -arch=native --default-stream per-thread
// With this flag the null stream is the thread's own, in every call that takes or implies one.
#include <atomic>
#include <thread>
#include <unistd.h>
#include "../core/support.h"

__device__ int variable;
__global__ void append(int *data, int digit) { *data = *data * 10 + digit; }

static std::atomic<bool> released, gave_up;

int main() {
    int *data = device_zeros<int>(8), *other = device_zeros<int>(8), value = 4;
    append<<<1, 1>>>(data, 0);
    cudaMemcpyToSymbol(variable, &value, sizeof value);
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaDeviceSynchronize();

    // The legacy stream would wait for this one.
    cudaStream_t held;
    cudaStreamCreate(&held);
    const auto hold = [](void *) {
        for (int i = 0; i < 20000 && !released; i++) usleep(1000);
        gave_up = !released;
    };
    cudaLaunchHostFunc(held, hold, nullptr);
    cudaMemset(data, 0, 8 * sizeof(int));
    cudaMemcpy(data, &value, sizeof value, cudaMemcpyHostToDevice);
    append<<<1, 1>>>(data, 1);
    int digit = 2;
    void *arguments[] = {&data, &digit};
    cudaLaunchKernel(append, 1, 1, arguments);
    cudaMemcpy2D(data + 1, 8, data, 8, sizeof(int), 1, cudaMemcpyDeviceToDevice);
    cudaMemcpyToSymbolAsync(variable, data + 1, sizeof(int), 0, cudaMemcpyDeviceToDevice);
    cudaEventRecord(event);
    cudaEventSynchronize(event);
    cudaMemcpyFromSymbol(&value, variable, sizeof value);
    cudaStreamSynchronize(0);
    printf("beside a held stream: %d, queries %d %d\n", value, cudaStreamQuery(0), cudaStreamQuery(held));
    released = true;
    cudaDeviceSynchronize();
    printf("waited: %d\n", gave_up.load());

    released = false;
    cudaLaunchHostFunc(0, hold, nullptr);
    printf("held: %d %d\n", cudaStreamQuery(0), cudaStreamQuery(cudaStreamPerThread));
    std::thread([&] {
        append<<<1, 1>>>(other, 7);
        list("another thread's stream", other, 1);
        printf("its query: %d\n", cudaStreamQuery(0));
    }).join();
    released = true;
    cudaDeviceSynchronize();
    printf("waited: %d\n", gave_up.load());

    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamCaptureStatus own, others;
    printf("begin: %d\n", cudaStreamBeginCapture(0, cudaStreamCaptureModeThreadLocal));
    cudaMemsetAsync(data, 0, sizeof(int));
    append<<<1, 1>>>(data, 5);
    append<<<1, 1, 0, cudaStreamPerThread>>>(data, 6);
    cudaStreamIsCapturing(cudaStreamPerThread, &own);
    std::thread([&] { cudaStreamIsCapturing(0, &others), append<<<1, 1>>>(other, 8), cudaStreamSynchronize(0); }).join();
    printf("capturing: %d, another thread %d\n", own, others);
    printf("the legacy stream meanwhile: %d\n", cudaStreamIsCapturing(cudaStreamLegacy, &others));
    cudaGetLastError();
    printf("end: %d\n", cudaStreamEndCapture(cudaStreamPerThread, &graph));
    size_t nodes = 0;
    cudaGraphGetNodes(graph, nullptr, &nodes);
    printf("nodes: %zu\n", nodes);
    list("before the launch", data, 1);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, 0);
    list("after it", data, 1);
    list("the other thread's", other, 1);
    return finish();
}
