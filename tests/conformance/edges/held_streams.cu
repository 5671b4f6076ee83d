// A stream that a host function holds delays no other, and the host only where CUDA's would wait too.
#include <atomic>
#include <cassert>
#include <thread>
#include <unistd.h>
#include "../core/support.h"

__global__ void append(int *data, int digit) { *data = *data * 10 + digit; }
__global__ void checked(int *data, int digit) {
    assert(*data >= 0);
    *data = *data * 10 + digit;
}
__global__ void through(int **where, int digit) { **where = **where * 10 + digit; }
__global__ void say(int n) {
    if (n > 0) printf("kernel %d\n", n);
}
__global__ void twice(const int *in, int *out) { *out = *in * 2; }

static std::atomic<bool> released, gave_up;
static cudaStream_t a, b;

static void hold(cudaStream_t stream) {
    released = gave_up = false;
    cudaLaunchHostFunc(stream, [](void *) {
        for (int i = 0; i < 20000 && !released; i++) usleep(1000);
        gave_up = !released;
    }, nullptr);
}

static void release(const char *name) {
    released = true;
    const cudaError_t status = cudaDeviceSynchronize();
    printf("%s: %s, error %d\n", name, gave_up ? "waited" : "free", status);
}

static int fetch(const int *data, cudaStream_t stream) {
    int value = -1;
    cudaMemcpyAsync(&value, data, sizeof value, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return value;
}

static void shared_things(int *data, int **table) {
    hold(b);
    checked<<<1, 1, 0, b>>>(data, 1);
    through<<<1, 1, 0, b>>>(table, 2);
    say<<<1, 1, 0, b>>>(2);
    checked<<<1, 1, 0, a>>>(data + 1, 3);
    through<<<1, 1, 0, a>>>(table + 1, 4);
    say<<<1, 1, 0, a>>>(1);
    printf("beside a held stream: %d, and its own is %d\n", fetch(data + 1, a), fetch(data, a));
    printf("queries: %d %d\n", cudaStreamQuery(a), cudaStreamQuery(b));
    int seen = 0;
    std::thread([&] { append<<<1, 1, 0, a>>>(data + 1, 5), seen = fetch(data + 1, a); }).join();
    printf("from another thread: %d\n", seen);
    release("one allocation, the log and stored pointers");
    list("both", data, 2);
}

static void copies(int *data, int *pinned) {
    int pageable = 7, *pooled;
    pinned[0] = 1, pinned[1] = pinned[2] = 0;
    hold(b);
    cudaMemsetAsync(data, 0, 4 * sizeof(int), b);
    cudaMemcpyAsync(data, pinned, sizeof(int), cudaMemcpyHostToDevice, b);
    cudaMemcpyAsync(data + 1, &pageable, sizeof(int), cudaMemcpyHostToDevice, b);
    cudaMallocAsync(&pooled, sizeof(int), b);
    twice<<<1, 1, 0, b>>>(data + 1, pooled);
    cudaMemcpyAsync(data + 2, pooled, sizeof(int), cudaMemcpyDeviceToDevice, b);
    cudaFreeAsync(pooled, b);
    cudaMemcpyAsync(pinned + 1, data + 2, sizeof(int), cudaMemcpyDeviceToHost, b);
    append<<<1, 1, 0, b>>>(pinned + 2, 6);
    // Pinned memory is read when the copy runs, and other memory at the call.
    pinned[0] = 2, pageable = 8;
    printf("before their turn: %d %d\n", pinned[1], pinned[2]);
    release("copies, fills and pools");
    list("copied", data, 4);
    printf("after it: %d %d\n", pinned[1], pinned[2]);
}

static void events(int *data) {
    cudaEvent_t early, late;
    cudaStream_t follower;
    cudaEventCreate(&early), cudaEventCreate(&late);
    cudaStreamCreateWithFlags(&follower, cudaStreamNonBlocking);
    cudaMemset(data, 0, sizeof(int)), cudaDeviceSynchronize();
    checked<<<1, 1, 0, b>>>(data, 1);
    cudaEventRecord(early, b);
    hold(b);
    checked<<<1, 1, 0, b>>>(data, 2);
    cudaEventRecord(late, b);
    cudaStreamWaitEvent(follower, late);
    append<<<1, 1, 0, follower>>>(data, 3);
    cudaEventSynchronize(early);
    float ms = -1;
    printf("events: %d %d %d", cudaEventQuery(early), cudaEventQuery(late), cudaStreamQuery(follower));
    printf(", time %d\n", cudaEventElapsedTime(&ms, early, late));
    cudaStreamDestroy(follower);
    usleep(30000);
    release("an event before the host function");
    cudaGetLastError();
    const cudaError_t timed = cudaEventElapsedTime(&ms, early, late);
    printf("time: error %d, includes the hold: %d\n", timed, ms > 20);
    list("ordered", data, 1);
}

static void default_stream(int *data) {
    cudaStream_t first, second;
    cudaStreamCreate(&first), cudaStreamCreate(&second);
    cudaMemset(data, 0, 2 * sizeof(int)), cudaDeviceSynchronize();
    hold(first);
    append<<<1, 1, 0, first>>>(data, 1);
    append<<<1, 1, 0, second>>>(data + 1, 9);
    printf("a second blocking stream: %d\n", fetch(data + 1, second));
    append<<<1, 1>>>(data, 2);
    append<<<1, 1, 0, second>>>(data, 3);
    printf("behind the default stream: %d %d, data %d\n", cudaStreamQuery(0), cudaStreamQuery(second), fetch(data, a));
    release("the default stream");
    list("ordered", data, 1);
}

static void graphs(int *data, int *pinned) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t node;
    int digit = 1;
    void *arguments[] = {&data, &digit};
    cudaKernelNodeParams launch = {(void *)append, 1, 1, 0, arguments, nullptr};
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphLaunch(exec, a), cudaDeviceSynchronize();
    cudaMemset(data, 0, sizeof(int)), cudaDeviceSynchronize();
    hold(b);
    cudaGraphLaunch(exec, b);
    digit = 2;
    cudaGraphExecKernelNodeSetParams(exec, node, &launch);
    cudaGraphLaunch(exec, a);
    cudaGraphExecDestroy(exec), cudaGraphDestroy(graph);
    usleep(30000);
    printf("the second launch: %d\n", cudaStreamQuery(a));
    release("a graph, updated and destroyed in flight");
    list("in the order of the launches", data, 1);

    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(data, pinned, sizeof(int), cudaMemcpyHostToDevice, a);
    twice<<<1, 1, 0, a>>>(data, data + 1);
    cudaMemcpyAsync(pinned, data + 1, sizeof(int), cudaMemcpyDeviceToHost, a);
    cudaLaunchHostFunc(a, [](void *value) { usleep(2000), ++*(int *)value; }, pinned);
    cudaStreamEndCapture(a, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    *pinned = 0;
    for (int i = 0; i < 10; i++) cudaGraphLaunch(exec, i % 2 ? a : b);
    cudaStreamSynchronize(a);
    printf("ten launches in two streams: %d\n", *pinned);
}

int main() {
    int *data = device_zeros<int>(4), *pinned, *pooled;
    int **table = upload<int *>({data, data + 1});
    cudaMallocHost(&pinned, 4 * sizeof(int));
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    // CUDA may wait for the device when it loads a kernel or grows a pool.
    append<<<1, 1>>>(data, 0), checked<<<1, 1>>>(data, 0), through<<<1, 1>>>(table, 0);
    say<<<1, 1>>>(0), twice<<<1, 1>>>(data, data);
    cudaMallocAsync(&pooled, sizeof(int), b), cudaDeviceSynchronize();

    shared_things(data, table);
    copies(data, pinned);
    events(data);
    default_stream(data);
    graphs(data, pinned);
    return finish();
}
