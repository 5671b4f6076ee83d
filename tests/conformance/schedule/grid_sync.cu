// Cooperative launches: grid.sync(), the grid's size, streams and graphs, and an ordinary launch.
#include <cooperative_groups.h>

#include "../core/support.h"

namespace cg = cooperative_groups;

constexpr int count = 3000;

// The results do not depend on the size of the grid.
template <class T> __global__ void smooth(T* from, T* to, int rounds) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        for (int i = grid.thread_rank(); i < count; i += grid.size())
            to[i] = (from[count - 1 - i] * 3 + from[(i + 1500) % count] + round) % 1021;
        grid.sync();
        T* const was = from;
        from = to, to = was;
    }
}

// Every thread reads the same words again after each barrier. Shared and private values last across them.
__global__ void total_in_rounds(int* total, int* wrong) {
    extern __shared__ int kept[];
    const cg::grid_group grid = cg::this_grid();
    const int rank = cg::this_thread_block().thread_rank();
    kept[rank] = grid.thread_rank();
    for (int round = 1; round <= 3; round++) {
        const int before = *total;
        cg::sync(grid);
        if (grid.thread_rank() == grid.size() - round) *total = before + round;
        grid.sync();
        if (*total != round * (round + 1) / 2) atomicAdd(wrong, 1);
    }
    auto token = grid.barrier_arrive();
    if (kept[rank ^ 1] != (grid.thread_rank() ^ 1)) atomicAdd(wrong, 1);
    grid.barrier_wait(std::move(token));
}

// It has more values alive than fit the registers of a full multiprocessor.
__global__ void many_registers(int* data, int* wrong) {
    int values[100];
#pragma unroll
    for (int j = 0; j < 100; j++) values[j] = ((volatile int*)data)[j + threadIdx.x];
    cg::this_grid().sync();
    int differences = 0;
#pragma unroll
    for (int j = 0; j < 100; j++) differences += values[j] != ((volatile int*)data)[j + threadIdx.x];
    if (differences != 0) atomicAdd(wrong, 1);
}

__global__ void tell_kind(int* out) { *out = cg::this_grid().is_valid(); }

template <class Kernel> int resident_blocks(Kernel kernel, int threads, size_t shared_bytes = 0) {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    int each = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes);
    return each * properties.multiProcessorCount;
}

void sizes_and_streams() {
    cudaStream_t streams[3];
    int* data[3];
    const int threads[3] = {32, 200, 1024};
    for (int i = 0; i < 3; i++) cudaStreamCreate(&streams[i]), data[i] = device_random<int>(2 * count, 0, 99);
    for (int rounds = 2; rounds <= 4; rounds += 2) {
        for (int i = 0; i < 3; i++) {
            int* spare = data[i] + count;
            void* arguments[] = {&data[i], &spare, &rounds};
            cudaLaunchCooperativeKernel((void*)smooth<int>, resident_blocks(smooth<int>, threads[i]), threads[i],
                                        arguments, 0, streams[i]);
        }
    }
    for (int* result : data) report("smooth", result, count);
}

void shared_memory_and_registers() {
    for (const size_t shared_bytes : {512, 7168, 45000}) {
        int *total = device_zeros<int>(2), *wrong = total + 1;
        void* arguments[] = {&total, &wrong};
        const int blocks = resident_blocks(total_in_rounds, 64, shared_bytes);
        const dim3 grid = blocks % 2 == 0 ? dim3(blocks / 2, 1, 2) : dim3(1, blocks);
        cudaLaunchCooperativeKernel(total_in_rounds, grid, dim3(16, 4), arguments, shared_bytes);
        list("total and wrong", total, 2);
    }
    for (const int threads : {96, 256}) {
        int *data = device_random<int>(400, 0, 99), *wrong = device_zeros<int>(1);
        void* arguments[] = {&data, &wrong};
        cudaLaunchCooperativeKernel(many_registers, resident_blocks(many_registers, threads), threads, arguments);
        list("many registers, wrong", wrong, 1);
    }
}

void attributes_and_graphs() {
    short* data = device_random<short>(2 * count, 0, 99);
    cudaLaunchAttribute attribute;
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = 3, config.blockDim = 64, config.attrs = &attribute, config.numAttrs = 1;
    cudaStreamCreate(&config.stream);
    printf("with the attribute: %d\n", cudaLaunchKernelEx(&config, smooth<short>, data, data + count, 2));
    report("smooth", data, count);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(config.stream, cudaStreamCaptureModeGlobal);
    cudaLaunchKernelEx(&config, smooth<short>, data, data + count, 4);
    cudaStreamEndCapture(config.stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (int i = 0; i < 2; i++) cudaGraphLaunch(executable, config.stream);
    report("from a graph", data, count);

    int* kinds = device_zeros<int>(3);
    config.gridDim = config.blockDim = 1;
    cudaLaunchKernelEx(&config, tell_kind, kinds);
    tell_kind<<<1, 1>>>(kinds + 1);
    attribute.val.cooperative = 0;
    cudaLaunchKernelEx(&config, tell_kind, kinds + 2);
    list("is_valid", kinds, 3);
}

int main() {
    int supported = 0;
    cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0);
    printf("supported: %d\n", supported);
    sizes_and_streams();
    shared_memory_and_registers();
    attributes_and_graphs();

    int *data = device_zeros<int>(2 * count), *spare = data + count, rounds = 1;
    void* arguments[] = {&data, &spare, &rounds};
    const int too_many = resident_blocks(smooth<int>, 128) + 1;
    printf("too large: %s\n", cudaGetErrorName(cudaLaunchCooperativeKernel(smooth<int>, too_many, 128, arguments)));
    printf("last error: %d\n", cudaGetLastError());
    printf("afterwards: %d\n", cudaDeviceSynchronize());
    smooth<<<2, 32>>>(data, spare, 1);
    printf("an ordinary launch: %d\n", cudaDeviceSynchronize());
}
