#include <cu2cl/native.h>

#include <atomic>
#include <chrono>
#include <random>
#include <thread>

#include "../harness/sanitized.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using namespace std::chrono_literals;
using Streams = RuntimeTest;

void nap(void* /*data*/) { std::this_thread::sleep_for(40ms); }

void hold_until_set(void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::sleep_for(1ms);
}

/// Holds a stream until it goes out of scope or is opened.
class Gate {
public:
    explicit Gate(cu2clStream_t stream) { EXPECT_OK(cu2clLaunchHostFunc(stream, hold_until_set, &open_)); }
    ~Gate() {
        open_ = true;
        cu2clDeviceSynchronize();
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

private:
    std::atomic<bool> open_{false};
};

// Host functions on plain memory, so that nothing but the streams' own rules can order them.
TEST_F(Streams, TheDefaultStreamIsOrderedWithBlockingOnes) {
    int* pinned = nullptr;
    EXPECT_OK(cu2clMallocHost(&pinned, 2 * sizeof(int)));
    const auto slow_store = [](void* data) {
        nap(nullptr);
        *static_cast<int*>(data) += 1;
    };
    pinned[0] = 0;
    int* data = upload({0, 0});
    cu2clStream_t blocking = make_stream(cu2clStreamDefault);
    EXPECT_OK(cu2clLaunchHostFunc(blocking, slow_store, pinned));
    EXPECT_OK(cu2clStreamDestroy(blocking));
    EXPECT_OK(cu2clMemcpyAsync(data, pinned, sizeof(int), cu2clMemcpyHostToDevice));
    EXPECT_OK(cu2clLaunchHostFunc(cu2clStreamLegacy, slow_store, pinned));
    int* other = nullptr;
    EXPECT_OK(cu2clMalloc(&other, sizeof(int)));
    EXPECT_OK(cu2clMemcpyAsync(other, pinned, sizeof(int), cu2clMemcpyHostToDevice, cu2clStreamPerThread));
    EXPECT_EQ(download(data, 1), Ints{1});
    EXPECT_EQ(download(other, 1), Ints{2});
}

TEST_F(Streams, AHeldStreamHoldsNoOther) {
    int* data = upload({0});
    cu2clStream_t held = make_stream();
    cu2clEvent_t event = make_event();
    {
        const Gate gate(held);
        EXPECT_OK(cu2clEventRecord(event, held));
        launch(append, 1, 1)(data, 1);
        EXPECT_EQ(download(data, 1), Ints{1});
        EXPECT_EQ(cu2clStreamQuery(held), cu2clErrorNotReady);
        EXPECT_EQ(cu2clEventQuery(event), cu2clErrorNotReady);
    }
    EXPECT_OK(cu2clStreamQuery(held));
    EXPECT_OK(cu2clEventQuery(event));
}

TEST_F(Streams, AWaitForAnIdleStreamIsNoneForTheDefaultStream) {
    cu2clStream_t blocking = make_stream(cu2clStreamDefault);
    const Gate gate(nullptr);
    EXPECT_OK(cu2clStreamSynchronize(blocking));
    EXPECT_OK(cu2clStreamSynchronize(cu2clStreamPerThread));
}

TEST_F(Streams, APrefetchTakesItsPlaceBehindTheDefaultStream) {
    int* managed = nullptr;
    EXPECT_OK(cu2clMallocManaged(&managed, sizeof(int)));
    cu2clStream_t blocking = make_stream(cu2clStreamDefault);
    EXPECT_OK(cu2clLaunchHostFunc(nullptr, nap, nullptr));
    EXPECT_OK(cu2clMemsetAsync(managed, 1, sizeof(int)));
    EXPECT_OK(cu2clMemPrefetchAsync(managed, sizeof(int), cu2clCpuDeviceId, blocking));
    EXPECT_OK(cu2clStreamSynchronize(blocking));
    EXPECT_EQ(*managed, 0x01010101);
}

TEST_F(Streams, WorkBehindAHostFunctionDelaysNoUserOfItsAllocation) {
    int* data = upload({1, 2});
    cu2clStream_t held = make_stream();
    {
        const Gate gate(held);
        launch(append, 1, 1, 0, held)(data, 3);
        launch(append_routed, 1, 1, 0, held)(data, 4);
        EXPECT_OK(cu2clStreamDestroy(held));
        launch(append, 1, 1)(data + 1, 5);
        EXPECT_EQ(download(data, 2), (Ints{1, 25}));
    }
    EXPECT_EQ(download(data, 2), (Ints{134, 25}));
}

TEST_F(Streams, MoreWorkThanAStreamHoldsKeepsItsOrderBehindAHostFunction) {
    int* data = upload({0});
    EXPECT_OK(cu2clLaunchHostFunc(nullptr, nap, nullptr));
    for (int i = 0; i < 1200; ++i) launch(increment, 1, 1)(data, data);
    launch(append, 1, 1)(data, 7);
    EXPECT_EQ(download(data, 1), Ints{12007});
}

TEST_F(Streams, AFailureBehindAHostFunctionComesFromTheNextWait) {
    int* data = nullptr;
    EXPECT_OK(cu2clMallocAsync(&data, sizeof(int), nullptr));
    std::atomic<bool> open{false};
    EXPECT_OK(cu2clLaunchHostFunc(nullptr, hold_until_set, &open));
    EXPECT_OK(cu2clMemsetAsync(data, 0, sizeof(int)));
    // Too early: memory from a pool is freed without a wait.
    EXPECT_OK(cu2clFree(data));
    open = true;
    EXPECT_EQ(cu2clStreamSynchronize(nullptr), cu2clErrorInvalidValue);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "outside every live allocation"));
    EXPECT_OK(cu2clDeviceSynchronize());
}

void await_flag(int* /*flag*/) {}

TEST_F(Streams, ARunningKernelThatMayPrintDelaysNoOtherStream) {
    if (device_kind() != "cpu" || std::thread::hardware_concurrency() < 2) {
        GTEST_SKIP() << "a kernel must see the host's writes, and another run beside it";
    }
    const TestModule module({{"await_flag",
                              address(await_flag),
                              {pointer("int", "flag"), log_buffer()},
                              "for (long n = 0; n < 1L << 34 && *(volatile __global int*)flag == 0; ++n) {}"}});
    int* flag = nullptr;
    EXPECT_OK(cu2clMallocHost(&flag, sizeof(int)));
    *flag = 0;
    int* one = upload({1});
    cu2clStream_t busy = make_stream();
    cu2clStream_t other = make_stream();
    cu2clEvent_t before = make_event();
    launch(await_flag, 1, 1, 0, busy)(one);
    EXPECT_OK(cu2clEventRecord(before, busy));
    launch(await_flag, 1, 1, 0, busy)(flag);
    EXPECT_OK(cu2clEventSynchronize(before));
    launch(await_flag, 1, 1, 0, other)(one);
    EXPECT_OK(cu2clStreamSynchronize(other));
    EXPECT_EQ(cu2clStreamQuery(busy), cu2clErrorNotReady);
    std::atomic_ref<int>(*flag).store(1);
    EXPECT_OK(cu2clStreamSynchronize(busy));
}

void await_word(int* /*words*/) {}

/// words[1] becomes 1, and then 2 once words[0] is set. It gives up after some seconds.
class Awaited : public RuntimeTest {
protected:
    void SetUp() override {
        if (device_kind() == "oclgrind") GTEST_SKIP() << "it runs one command at a time";
        if (device_kind() == "gpu") GTEST_SKIP() << "there the uses of an allocation take turns";
    }

    void start(unsigned blocks) {
        // The memory is fresh, and nothing waits for the memset.
        EXPECT_OK(cu2clMalloc(&words_, 4 * sizeof(int)));
        EXPECT_OK(cu2clMemsetAsync(words_ + 3, 1, sizeof(int), busy_));
        launch(await_word, blocks, 1, 0, busy_)(words_);
        launch(append, 1, 1, 0, busy_)(words_ + 1, 3);
    }

    int read(int index) {
        int value = -1;
        EXPECT_OK(cu2clMemcpyAsync(&value, words_ + index, sizeof value, cu2clMemcpyDeviceToHost, other_));
        EXPECT_OK(cu2clStreamSynchronize(other_));
        return value;
    }

    void await_start() {
        while (read(1) == 0) std::this_thread::sleep_for(1ms);
    }

    void expect_end() {
        EXPECT_OK(cu2clDeviceSynchronize());
        EXPECT_EQ(read(1), 23);
    }

    const TestModule module_{{{"await_word",
                               address(await_word),
                               {pointer("int", "words")},
                               "volatile __global int* w = words; if (i == 0) w[1] = 1;"
                               "while (w[0] == 0 && ++w[2] < 1 << 30) {} if (i == 0 && w[0] != 0) w[1] = 2;"}}};
    cu2clStream_t busy_ = make_stream();
    cu2clStream_t other_ = make_stream();
    int* words_ = nullptr;
};

TEST_F(Awaited, AKernelSeesAnotherStreamsCopyThoughItsBlocksFillTheDevice) {
    start(256);
    await_start();
    EXPECT_EQ(read(3), 0x01010101);
    const int one = 1;
    EXPECT_OK(cu2clMemcpyAsync(words_, &one, sizeof one, cu2clMemcpyHostToDevice, other_));
    expect_end();
}

TEST_F(Awaited, AKernelSeesAnotherStreamsFill) {
    start(1);
    cu2clEvent_t done = make_event();
    EXPECT_OK(cu2clEventRecord(done, busy_));
    await_start();
    EXPECT_EQ(cu2clEventQuery(done), cu2clErrorNotReady);
    EXPECT_OK(cu2clMemsetAsync(words_, 1, sizeof(int), other_));
    expect_end();
}

TEST_F(Awaited, AKernelSeesAnotherStreamsKernel) {
    cu2clDeviceProp properties{};
    EXPECT_OK(cu2clGetDeviceProperties(&properties, 0));
    if (properties.concurrentKernels == 0 || properties.multiProcessorCount < 2) {
        GTEST_SKIP() << "this device runs one kernel at a time";
    }
    launch(append, 1, 1)(upload({0}), 1);
    EXPECT_OK(cu2clDeviceSynchronize());
    start(1);
    await_start();
    launch(append, 1, 1, 0, other_)(words_, 1);
    expect_end();
}

// The program is wrong, but a GPU ends the memset first.
TEST_F(Streams, AKernelDoesNotOvertakeAMemsetThatNothingWaitsFor) {
    constexpr std::size_t count = 4 << 20;
    cu2clStream_t other = make_stream();
    int* data = upload(Ints(count, 7));
    launch(append, 1, 1, 0, other)(data, 1);
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_OK(cu2clMemset(data, 0, count * sizeof(int)));
    launch(append, 1, 1, 0, other)(data + count - 1, 5);
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_EQ(download(data + count - 1, 1), Ints{5});
}

TEST_F(Streams, PooledMemoryOutlivesAResetAndIsFreedWithoutAWait) {
    int* pooled = nullptr;
    EXPECT_OK(cu2clMallocAsync(&pooled, sizeof(int), nullptr));
    launch(append, 1, 1)(pooled, 7);
    EXPECT_OK(cu2clDeviceReset());
    EXPECT_EQ(download(pooled, 1), Ints{7});
    const Gate gate(make_stream());
    EXPECT_OK(cu2clFree(pooled));
}

TEST_F(Streams, PollingAloneSeesWorkFinish) {
    int* pinned = nullptr;
    EXPECT_OK(cu2clMallocHost(&pinned, sizeof(int)));
    int* data = upload({4});
    cu2clStream_t stream = make_stream();
    launch(append, 1, 1, 0, stream)(data, 2);
    EXPECT_OK(cu2clMemcpyAsync(pinned, data, sizeof(int), cu2clMemcpyDeviceToHost, stream));
    while (cu2clStreamQuery(stream) == cu2clErrorNotReady) std::this_thread::yield();
    EXPECT_EQ(*pinned, 42);
}

TEST_F(Streams, EventsMeasureTheWorkBetweenThem) {
    auto* data = reinterpret_cast<unsigned*>(upload({1}));
    launch(churn, 1, 1)(data, 1);
    EXPECT_OK(cu2clDeviceSynchronize());
    cu2clEvent_t start = make_event();
    cu2clEvent_t middle = make_event();
    cu2clEvent_t stop = make_event();
    const auto began = std::chrono::steady_clock::now();
    EXPECT_OK(cu2clEventRecord(start));
    launch(churn, 1, 1)(data, simulated() ? 20000 : 30000000);
    EXPECT_OK(cu2clEventRecord(middle));
    EXPECT_OK(cu2clLaunchHostFunc(nullptr, nap, nullptr));
    EXPECT_OK(cu2clEventRecord(stop));
    EXPECT_OK(cu2clEventSynchronize(stop));
    const std::chrono::duration<float, std::milli> wall = std::chrono::steady_clock::now() - began;

    float kernel = 0;
    float asleep = 0;
    EXPECT_OK(cu2clEventElapsedTime(&kernel, start, middle));
    EXPECT_OK(cu2clEventElapsedTime(&asleep, middle, stop));
    // 30 million dependent multiplications take any processor over 10 ms.
    EXPECT_GT(kernel, simulated() ? 0.0F : 10.0F);
    EXPECT_GT(asleep, 35);
    EXPECT_LT(kernel + asleep, wall.count() * 1.05F);
}

TEST_F(Streams, AHostFunctionMayNotCallTheApi) {
    cu2clError_t seen = cu2clSuccess;
    const auto call = [](void* result) { *static_cast<cu2clError_t*>(result) = cu2clDeviceSynchronize(); };
    EXPECT_OK(cu2clLaunchHostFunc(nullptr, call, &seen));
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_EQ(seen, cu2clErrorNotPermitted);
}

// Random work on parts of a few allocations, from streams that are ordered only where two of them share a part. With
// append_routed on another device, this also tests the coherence between devices.
TEST_F(Streams, RandomWorkMatchesItsSerialOrder) {
    constexpr std::size_t allocations = 3;
    constexpr std::size_t parts = 4;
    constexpr unsigned length = 32;
    struct Part {
        int* data;
        std::vector<unsigned> model;
        cu2clEvent_t last_use;
    };
    std::vector<Part> all;
    for (std::size_t i = 0; i < allocations; ++i) {
        int* data = upload(Ints(parts * length, 1));
        for (std::size_t k = 0; k < parts; ++k) {
            all.push_back({data + k * length, std::vector<unsigned>(length, 1), make_event(cu2clEventDisableTiming)});
        }
    }
    const std::vector<cu2clStream_t> streams{nullptr, make_stream(), make_stream(), make_stream(cu2clStreamDefault)};
    std::minstd_rand random(seed());
    for (int step = 0; step < 1500; ++step) {
        cu2clStream_t stream = streams[random() % streams.size()];
        Part& to = all[random() % all.size()];
        Part& from = all[random() % all.size()];
        for (const Part* part : {&to, &from}) EXPECT_OK(cu2clStreamWaitEvent(stream, part->last_use));
        const unsigned digit = random() % 10;
        if (digit < 5) {
            launch(digit < 3 ? append : append_routed, 1, length, 0, stream)(to.data, static_cast<int>(digit));
            for (unsigned& x : to.model) x = x * 10 + digit;
        } else if (digit < 7) {
            launch(increment, 1, length, 0, stream)(to.data, from.data);
            for (unsigned i = 0; i < length; ++i) to.model[i] = from.model[i] + 1;
        } else if (digit == 7) {
            EXPECT_OK(cu2clMemcpyAsync(to.data, from.data, length * sizeof(int), cu2clMemcpyDefault, stream));
            to.model = from.model;
        } else if (digit == 8) {
            EXPECT_OK(cu2clMemsetAsync(to.data, 1, sizeof(int), stream));
            to.model[0] = 0x01010101;
        } else {
            std::vector<unsigned> seen(length);
            EXPECT_OK(cu2clMemcpyAsync(seen.data(), from.data, length * sizeof(int), cu2clMemcpyDefault, stream));
            ASSERT_EQ(seen, from.model) << "step " << step;
        }
        for (const Part* part : {&to, &from}) EXPECT_OK(cu2clEventRecord(part->last_use, stream));
    }
    EXPECT_OK(cu2clDeviceSynchronize());
    for (const Part& part : all) EXPECT_EQ(download(part.data, length), Ints(part.model.begin(), part.model.end()));
}

TEST_F(Streams, FourThreadsAllocateLaunchAndFreeWithoutWaiting) {
    const int rounds = simulated() ? 50 : 2000;
    const auto run_threads = [&] {
        int* totals = upload({0, 0, 0, 0});
        std::vector<std::thread> threads;
        for (int* total = totals; total != totals + 4; ++total) {
            threads.emplace_back([=] {
                for (int round = 0; round < rounds; ++round) {
                    int* scratch = nullptr;
                    cu2clEvent_t event = make_event();
                    EXPECT_OK(cu2clMallocAsync(&scratch, sizeof(int), cu2clStreamPerThread));
                    launch(increment, 1, 1, 0, cu2clStreamPerThread)(scratch, total);
                    launch(increment, 1, 1, 0, cu2clStreamPerThread)(total, scratch);
                    EXPECT_OK(cu2clEventRecord(event, cu2clStreamPerThread));
                    EXPECT_OK(round % 100 == 0 ? cu2clFree(scratch) : cu2clFreeAsync(scratch, cu2clStreamPerThread));
                    EXPECT_OK(cu2clEventDestroy(event));
                }
            });
        }
        for (std::thread& thread : threads) thread.join();
        EXPECT_EQ(download(totals, 4), Ints(4, 2 * rounds));
        EXPECT_OK(cu2clFree(totals));
    };
    const cu2clHandleCounts before = cu2clGetHandleCounts();
    run_threads();
    const cu2clHandleCounts after = cu2clGetHandleCounts();
    EXPECT_EQ(after.buffers, before.buffers);
    EXPECT_EQ(after.events, 0U);
}

TEST_F(Streams, PendingWorkStaysBounded) {
    const int launches = simulated() ? 1500 : 30000;
    int* data = upload({0});
    const auto flood = [&] {
        std::size_t most_events = 0;
        for (int i = 0; i < launches; ++i) {
            launch(increment, 1, 1)(data, data);
            most_events = std::max(most_events, cu2clGetHandleCounts().events);
        }
        return most_events;
    };
    flood();
    const std::size_t warm = resident_kib();
    EXPECT_LE(flood(), 8U);
    // Each pending command takes about a KiB in the driver.
    EXPECT_TRUE(resident_kib() < warm + 8192 || sanitized());
    EXPECT_EQ(download(data, 1), Ints{2 * launches});
}

TEST_F(Streams, DestroyedStreamsLeaveNoQueues) {
    int* data = upload({0});
    const std::size_t before = cu2clGetHandleCounts().queues;
    for (int i = 0; i < 200; ++i) {
        cu2clStream_t stream = make_stream();
        launch(increment, 1, 1, 0, stream)(data, data);
        EXPECT_OK(cu2clStreamDestroy(stream));
    }
    EXPECT_OK(cu2clDeviceSynchronize());
    EXPECT_EQ(download(data, 1), Ints{200});
    EXPECT_LE(cu2clGetHandleCounts().queues, before + 16);
}

TEST_F(Streams, NativeWorkKeepsItsPlaceAndItsMemory) {
    int* data = upload({1, 2, 3, 4});
    int* scratch = upload({0});
    cu2clStream_t stream = make_stream();
    launch(append_routed, 1, 1, 0, stream)(scratch, 7);
    std::array<cu2clNativeBuffer, 2> buffers{
        {{scratch, cu2clNativeRead, {}, 0, 0}, {data + 2, cu2clNativeWrite, {}, 0, 0}}};
    const auto copy = [](const cu2clNativeQueue* on, const cu2clNativeBuffer* b, void* /*data*/) {
        return clEnqueueCopyBuffer(on->queue, b[0].buffer, b[1].buffer, b[0].offset, b[1].offset, 4, 0, nullptr,
                                   nullptr);
    };
    EXPECT_OK(cu2clEnqueueNative(nullptr, stream, buffers.data(), buffers.size(), copy, nullptr));
    EXPECT_EQ(buffers[1].size, 2 * sizeof(int));
    EXPECT_OK(cu2clFreeAsync(scratch, stream));
    launch(append_routed, 1, 4, 0, stream)(data, 9);
    EXPECT_OK(cu2clStreamSynchronize(stream));
    EXPECT_EQ(download(data, 4), (Ints{19, 29, 79, 49}));
}

TEST_F(Streams, AStreamWaitsForCommandsOnItsNativeQueue) {
    int* data = upload({1, 2});
    cu2clStream_t stream = make_stream();
    cu2clNativeQueue native{};
    cl_mem buffer = nullptr;
    std::size_t offset = 0;
    int second = 0;
    EXPECT_OK(cu2clGetNativeQueue(&native, nullptr, stream));
    EXPECT_OK(cu2clGetNativeBuffer(&buffer, &offset, data + 1));
    ASSERT_EQ(clEnqueueReadBuffer(native.queue, buffer, CL_FALSE, offset, sizeof second, &second, 0, nullptr, nullptr),
              0);
    EXPECT_OK(cu2clStreamSynchronize(stream));
    EXPECT_EQ(second, 2);
}

}  // namespace
}  // namespace cu2cl::test
