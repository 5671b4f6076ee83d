// Buffers, transfers, queues and events.
#include <future>
#include <thread>

#include "fixture.hpp"

namespace {

using testing::Each;
using testing::ElementsAre;
using Triple = std::array<size_t, 3>;

const char* const increment = "kernel void k(global int* p) { p[get_global_id(0)] += 1; }";

TEST_F(Dsp, DescribesItself) {
    EXPECT_EQ(device.getInfo<CL_DEVICE_TYPE>(), CL_DEVICE_TYPE_ACCELERATOR);
    EXPECT_EQ(device.getInfo<CL_DEVICE_ADDRESS_BITS>(), 32);
    EXPECT_EQ(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), 768 * 1024);
    EXPECT_EQ(error_of([&] { cl::Image2D(context, 0, {CL_R, CL_FLOAT}, 4, 4); }), CL_INVALID_OPERATION);
}

TEST_F(Dsp, WritesCopiesAndFillsRanges) {
    const cl::Buffer from = buffer(counting(8)), to = zeros<int>(8);
    const int value = 77;
    queue.enqueueCopyBuffer(from, to, 5 * sizeof(int), sizeof(int), 2 * sizeof(int));
    queue.enqueueFillBuffer(to, -1, 4 * sizeof(int), 3 * sizeof(int));
    queue.enqueueWriteBuffer(to, CL_FALSE, 7 * sizeof(int), sizeof value, &value);
    EXPECT_THAT(read<int>(to), ElementsAre(0, 5, 6, 0, -1, -1, -1, 77));
}

TEST_F(Dsp, MovesRectangles) {
    // Ints in 3 slices of 3 rows of 4; the corner of 2 x 2 x 2 starts at (1, 1, 1).
    const cl::Buffer cube = buffer(counting(36)), packed = zeros<int>(8);
    const Triple corner{4, 1, 1}, region{8, 2, 2};
    std::vector<int> host(8);
    queue.enqueueReadBufferRect(cube, CL_TRUE, corner, Triple{}, region, 16, 48, 0, 0, host.data());
    EXPECT_THAT(host, ElementsAre(17, 18, 21, 22, 29, 30, 33, 34));
    queue.enqueueCopyBufferRect(cube, packed, corner, Triple{}, region, 16, 48, 0, 0);
    EXPECT_EQ(read<int>(packed), host);
    const cl::Buffer plane = zeros<int>(6);
    queue.enqueueWriteBufferRect(plane, CL_TRUE, Triple{4}, Triple{0, 1}, Triple{8, 2, 1}, 12, 0, 8, 0, host.data());
    EXPECT_THAT(read<int>(plane), ElementsAre(0, 21, 22, 0, 29, 30));
}

TEST_F(Dsp, RefusesBadTransfers) {
    const cl::Buffer data = buffer(counting(8));
    int host[9];
    EXPECT_EQ(error_of([&] { queue.enqueueReadBuffer(data, CL_TRUE, 0, sizeof host, host); }), CL_INVALID_VALUE);
    EXPECT_EQ(error_of([&] { queue.enqueueReadBuffer(data, CL_TRUE, SIZE_MAX, 2, host); }), CL_INVALID_VALUE);
    EXPECT_EQ(error_of([&] { queue.enqueueFillBuffer(data, 0, 2, 4); }), CL_INVALID_VALUE);
    EXPECT_EQ(error_of([&] { queue.enqueueCopyBuffer(data, data, 0, 4, 8); }), CL_MEM_COPY_OVERLAP);
    EXPECT_EQ(error_of([&] { queue.enqueueUnmapMemObject(data, host); }), CL_INVALID_VALUE);
    EXPECT_EQ(error_of([&] { Device().queue.enqueueFillBuffer(data, 0, 0, 4); }), CL_INVALID_CONTEXT);
    // Rows that interleave do not overlap.
    queue.enqueueCopyBufferRect(data, data, Triple{}, Triple{8}, Triple{8, 2, 1}, 16, 0, 16, 0);
    EXPECT_THAT(read<int>(data), ElementsAre(0, 1, 0, 1, 4, 5, 4, 5));
}

TEST_F(Dsp, SharesMappedMemoryWithoutACopy) {
    const cl::Buffer shared(context, CL_MEM_ALLOC_HOST_PTR, 4 * sizeof(int));
    auto* host = static_cast<int*>(queue.enqueueMapBuffer(shared, CL_TRUE, CL_MAP_WRITE, 0, 4 * sizeof(int)));
    const cl::Buffer alias(context, CL_MEM_USE_HOST_PTR, 4 * sizeof(int), host);
    // No command comes between the host's accesses and the kernels that could copy anything.
    std::fill_n(host, 4, 40);
    const cl::Kernel k = kernel(increment);
    launch(k, 4, 1, shared);
    launch(k, 4, 1, alias).wait();
    EXPECT_THAT(std::vector(host, host + 4), Each(42));
    queue.enqueueUnmapMemObject(shared, host);
}

TEST_F(Dsp, SynchronisesTheApplicationsMemoryAtMapAndUnmap) {
    std::vector<int> host = counting(4);
    const cl::Buffer data(context, CL_MEM_USE_HOST_PTR, 4 * sizeof(int), host.data());
    launch(kernel(increment), 4, 2, data);
    EXPECT_EQ(queue.enqueueMapBuffer(data, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, sizeof(int), 2 * sizeof(int)),
              &host[1]);
    EXPECT_EQ(host[1], 2);
    host[2] = 100;
    queue.enqueueUnmapMemObject(data, &host[1]);
    EXPECT_THAT(read<int>(data), ElementsAre(1, 2, 100, 4));
}

TEST_F(Dsp, SubBuffersAreWindowsOfTheirParent) {
    cl::Buffer parent = zeros<int>(34);
    cl_buffer_region region{128, 4};
    launch(kernel(increment), 1, 1, parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    std::vector<int> expected(34);
    expected[32] = 1;
    EXPECT_EQ(read<int>(parent), expected);
    region.origin = 4;
    EXPECT_EQ(error_of([&] { parent.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region); }),
              CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

TEST_F(Dsp, ReusesAllOfItsMemory) {
    const size_t eighth = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 8;
    std::vector<cl::Buffer> buffers(8);
    for (cl::Buffer& each : buffers) each = cl::Buffer(context, 0, eighth);
    EXPECT_EQ(error_of([&] { cl::Buffer(context, 0, 1); }), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    for (const int index : {6, 4, 7, 5, 0}) buffers[index] = cl::Buffer();
    // The last word lies above 2 GiB, where a signed address would be negative.
    const cl::Buffer half(context, 0, 4 * eighth), result = zeros<cl_ulong>(1);
    launch(kernel("kernel void k(global int* p, uint i, global ulong* r) { p[i] = 5; *r = (ulong)(p + i); }"), 1, 1,
           half, static_cast<cl_uint>(eighth - 1), result);
    int last = 0;
    queue.enqueueReadBuffer(half, CL_TRUE, 4 * eighth - sizeof last, sizeof last, &last);
    EXPECT_EQ(last, 5);
    EXPECT_EQ(read<cl_ulong>(result)[0] >> 31, 1);
}

TEST_F(Dsp, KeepsReleasedObjectsUntilTheirCommandsHaveRun) {
    cl::UserEvent gate(context);
    const std::vector<cl::Event> waits = {gate};
    const cl::Buffer result = zeros<int>(4);
    bool is_freed = false;
    queue.enqueueBarrierWithWaitList(&waits);
    {
        cl::Buffer temporary = buffer(counting(4));
        temporary.setDestructorCallback([](cl_mem, void* flag) { *static_cast<bool*>(flag) = true; }, &is_freed);
        launch(kernel(increment), 4, 1, temporary);
        queue.enqueueCopyBuffer(temporary, result, 0, 0, 4 * sizeof(int));
    }
    EXPECT_FALSE(is_freed);
    gate.setStatus(CL_COMPLETE);
    EXPECT_THAT(read<int>(result), ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(is_freed);
}

TEST_F(Dsp, AWaitingQueueHoldsUpNoOther) {
    const cl::CommandQueue other(context, device);
    const cl::Buffer data = zeros<int>(1);
    cl::UserEvent gate(context);
    std::vector<cl::Event> waits = {gate};
    cl::Event filled;
    other.enqueueFillBuffer(data, 7, 0, sizeof(int), &waits, &filled);
    EXPECT_THAT(read<int>(data), ElementsAre(0));
    EXPECT_GT(filled.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_RUNNING);
    waits = {filled};
    queue.enqueueMarkerWithWaitList(&waits);
    launch(kernel(increment), 1, 1, data);
    gate.setStatus(CL_COMPLETE);
    EXPECT_THAT(read<int>(data), ElementsAre(8));
}

TEST_F(Dsp, AFailedEventCancelsWhatWaitsForIt) {
    const cl::Buffer data = zeros<int>(1);
    cl::UserEvent gate(context);
    const std::vector<cl::Event> waits = {gate};
    cl::Event filled;
    queue.enqueueFillBuffer(data, 7, 0, sizeof(int), &waits, &filled);
    gate.setStatus(-1000);
    EXPECT_EQ(outcome(filled), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_THAT(read<int>(data), ElementsAre(0));
    EXPECT_EQ(error_of([&] { gate.setStatus(CL_COMPLETE); }), CL_INVALID_OPERATION);
}

TEST_F(Dsp, CallsBackWhenAnEventEndsOrHasEnded) {
    const auto fulfil = [](cl_event, cl_int status, void* promise) {
        std::unique_ptr<std::promise<cl_int>>(static_cast<std::promise<cl_int>*>(promise))->set_value(status);
    };
    cl::UserEvent event(context);
    const auto watch = [&] {
        auto promise = std::make_unique<std::promise<cl_int>>();
        std::future<cl_int> status = promise->get_future();
        event.setCallback(CL_COMPLETE, fulfil, promise.release());
        return status;
    };
    std::future<cl_int> before = watch();
    EXPECT_EQ(before.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    event.setStatus(CL_COMPLETE);
    EXPECT_EQ(before.get(), CL_COMPLETE);
    EXPECT_EQ(watch().get(), CL_COMPLETE);
}

TEST_F(Dsp, TimesCommandsInOrder) {
    const cl::Event run = launch(kernel(increment), 1000, 10, zeros<int>(1000));
    cl::Event marker;
    queue.enqueueMarkerWithWaitList(nullptr, &marker);
    marker.wait();
    EXPECT_LE(run.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(), run.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    EXPECT_LT(run.getProfilingInfo<CL_PROFILING_COMMAND_START>(), run.getProfilingInfo<CL_PROFILING_COMMAND_END>());
    EXPECT_LE(run.getProfilingInfo<CL_PROFILING_COMMAND_END>(), marker.getProfilingInfo<CL_PROFILING_COMMAND_END>());
}

TEST_F(Dsp, ServesManyThreads) {
    const cl::Program program = build(increment);
    const cl::Buffer total = zeros<int>(1);
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
        thread = std::jthread([&] {
            const cl::CommandQueue own(context, device);
            cl::Kernel k(program, "k");
            k.setArg(0, total);
            for (int round = 0; round < 200; ++round) own.enqueueNDRangeKernel(k, cl::NullRange, 1);
            own.finish();
        });
    }
    threads.clear();
    EXPECT_THAT(read<int>(total), ElementsAre(800));
}

}  // namespace
