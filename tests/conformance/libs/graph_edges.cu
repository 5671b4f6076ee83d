// Captures that fork, allocate and go wrong; graphs built node by node and updated; memory pools.
#include "../core/support.h"

__global__ void step(int *v, int times, int plus) { v[threadIdx.x] = v[threadIdx.x] * times + plus + threadIdx.x; }

static void CUDART_CB bump(void *value) { *(int *)value += 100; }
static void say(const char *what, cudaError_t status) { printf("%s: %s\n", what, cudaGetErrorName(status)), cudaGetLastError(); }

static cudaStream_t s, other;
static cudaEvent_t forked, joined;
static cudaGraph_t graph;
static cudaGraphExec_t exec;
static int *v;

static void begin() { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }
static int status_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status;
    cudaStreamIsCapturing(stream, &status);
    return status;
}
static void run(const char *name) {
    cudaGraphLaunch(exec, s), cudaStreamSynchronize(s);
    list(name, v, 8);
}
static void describe() {
    size_t nodes, roots;
    cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphGetRootNodes(graph, nullptr, &roots);
    std::vector<cudaGraphNode_t> all(nodes);
    cudaGraphGetNodes(graph, all.data(), &nodes);
    int of_type[16] = {};
    for (cudaGraphNode_t node : all) {
        cudaGraphNodeType type;
        cudaGraphNodeGetType(node, &type), of_type[type]++;
    }
    printf("%zu nodes, %zu roots, by type", nodes, roots);
    for (int count : of_type) printf(" %d", count);
    printf("\n");
}

static void fork_and_join() {
    int *pinned, plus = 5;
    cudaMallocHost(&pinned, 4), *pinned = 0;
    begin();
    step<<<1, 8, 0, s>>>(v, 2, plus);
    plus = 99;
    cudaEventRecord(forked, s), cudaStreamWaitEvent(other, forked);
    printf("capturing %d %d\n", status_of(s), status_of(other));
    step<<<1, 4, 0, other>>>(v + 4, 3, 1);
    cudaMemcpyAsync(pinned, v, 4, cudaMemcpyDeviceToHost, s);
    cudaLaunchHostFunc(s, bump, pinned);
    cudaMemcpyAsync(v + 1, pinned, 4, cudaMemcpyHostToDevice, s);
    cudaEventRecord(joined, other), cudaStreamWaitEvent(s, joined);
    cudaMemcpy2DAsync(v + 2, 16, v + 3, 16, 4, 2, cudaMemcpyDeviceToDevice, s);
    say("end", cudaStreamEndCapture(s, &graph));
    printf("capturing %d %d\n", status_of(s), status_of(other));
    describe();
    cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0), cudaGraphDestroy(graph);
    run("first"), run("second");
    cudaGraphExecDestroy(exec);
}

static void mistakes() {
    say("end without begin", cudaStreamEndCapture(s, &graph));
    say("legacy stream", cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    begin(), say("begin twice", cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal));
    say("empty", cudaStreamEndCapture(s, &graph)), describe();
    cudaGraphInstantiateWithFlags(&exec, graph, 0), run("nothing");
    for (int mistake = 0; mistake < 7; mistake++) {
        int host;
        begin();
        step<<<1, 8, 0, s>>>(v, 0, 0);
        cudaEventRecord(forked, s);
        if (mistake == 0) say("stream synchronise", cudaStreamSynchronize(s));
        if (mistake == 1) say("device synchronise", cudaDeviceSynchronize());
        if (mistake == 2) say("legacy copy", cudaMemcpy(&host, v, 4, cudaMemcpyDeviceToHost));
        if (mistake == 3) say("query", cudaStreamQuery(s));
        if (mistake == 4) say("event synchronise", cudaEventSynchronize(forked));
        if (mistake == 5) cudaStreamWaitEvent(other, forked), step<<<1, 8, 0, other>>>(v, 0, 0);
        if (mistake == 6) cudaStreamWaitEvent(other, forked), say("end elsewhere", cudaStreamEndCapture(other, &graph));
        printf("status %d, ", status_of(s));
        say("next", cudaMemsetAsync(v, 0, 4, s));
        say("end", cudaStreamEndCapture(s, &graph));
        printf("graph %d, status %d %d\n", graph != nullptr, status_of(s), status_of(other));
    }
    list("untouched", v, 8);
}

static void node_by_node() {
    cudaGraphNode_t fill, kernel, copy, gap, call, child;
    int times = 2, plus = 1, calls = 0;
    void *arguments[] = {&v, &times, &plus};
    cudaKernelNodeParams launch = {(void *)step, dim3(1), dim3(8), 0, arguments, nullptr};
    cudaMemsetParams pattern = {v, 16, 0x10203, 4, 3, 2};
    cudaHostNodeParams host = {bump, &calls};
    cudaGraph_t inner, clone;
    cudaGraphCreate(&graph, 0), cudaGraphCreate(&inner, 0);
    // The kernel is added first, and runs second.
    cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
    cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern);
    cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1);
    cudaGraphAddEmptyNode(&gap, graph, &kernel, 1);
    cudaGraphAddMemcpyNode1D(&copy, graph, &gap, 1, v + 7, v, 4, cudaMemcpyDeviceToDevice);
    cudaGraphAddHostNode(&call, graph, &copy, 1, &host);
    times = 1, plus = 1000, cudaGraphAddKernelNode(&child, inner, nullptr, 0, &launch);
    cudaGraphAddChildGraphNode(&child, graph, &call, 1, inner), cudaGraphDestroy(inner);
    describe();
    cudaGraphInstantiate(&exec, graph, 0), cudaGraphUpload(exec, s), run("built");
    times = 0, plus = 7;
    say("new arguments", cudaGraphExecKernelNodeSetParams(exec, kernel, &launch)), run("changed");
    cudaKernelNodeParams stored;
    cudaGraphKernelNodeGetParams(kernel, &stored);
    printf("the graph keeps %d and %u; calls %d\n", *(int *)stored.kernelParams[1], stored.blockDim.x, calls);
    plus = 8, cudaGraphKernelNodeSetParams(kernel, &launch), run("not yet updated");
    cudaGraphExecUpdateResultInfo info;
    say("update", cudaGraphExecUpdate(exec, graph, &info)), run("updated");
    cudaGraphClone(&clone, graph), cudaGraphAddEmptyNode(&gap, clone, nullptr, 0);
    say("another shape", cudaGraphExecUpdate(exec, clone, &info)), printf("result %d\n", info.result), run("kept");
    cudaGraphAddDependencies(graph, &call, &fill, nullptr, 1);
    say("cycle", cudaGraphInstantiate(&exec, graph, 0));
}

static void allocation() {
    cudaMemPool_t pool, own;
    unsigned long long threshold = 1 << 20, read = 0;
    int *scratch, *kept;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned, properties.location.type = cudaMemLocationTypeDevice;
    cudaMemPoolCreate(&own, &properties), cudaMallocFromPoolAsync((void **)&scratch, 4096, own, s);
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &read), printf("used %llu", read);
    cudaFreeAsync(scratch, s), cudaStreamSynchronize(s);
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &read), printf(", then %llu", read);
    cudaMemPoolGetAttribute(own, cudaMemPoolAttrUsedMemHigh, &read), printf(", at most %llu", read);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &read), printf(", threshold %llu\n", read);
    say("trim", cudaMemPoolTrimTo(own, 0)), say("destroy", cudaMemPoolDestroy(own));
    say("destroy the default", cudaMemPoolDestroy(pool));

    begin();
    cudaMallocAsync(&scratch, 32, s), cudaMallocAsync(&kept, 32, s);
    cudaMemcpyAsync(scratch, v, 32, cudaMemcpyDeviceToDevice, s);
    step<<<1, 8, 0, s>>>(scratch, 2, 0);
    cudaMemcpyAsync(v, scratch, 32, cudaMemcpyDeviceToDevice, s);
    cudaMemcpyAsync(kept, scratch, 32, cudaMemcpyDeviceToDevice, s);
    cudaFreeAsync(scratch, s);
    cudaStreamEndCapture(s, &graph), describe();
    cudaGraphInstantiate(&exec, graph, 0), run("with memory"), list("kept", kept, 8);
    say("launch before the free", cudaGraphLaunch(exec, s));
    say("free", cudaFreeAsync(kept, s)), run("again");
    cudaGraphExecDestroy(exec), cudaGraphDestroy(graph);
    list("outlives the graph", kept, 8), say("free", cudaFree(kept));
}

int main() {
    v = device_zeros<int>(8);
    cudaStreamCreate(&s), cudaStreamCreate(&other), cudaEventCreate(&forked), cudaEventCreate(&joined);
    fork_and_join(), mistakes(), node_by_node(), allocation();
    return finish();
}
