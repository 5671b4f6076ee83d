// Runs that must not grow. They are a twentieth of their full length, unless LONG_RUNS=full is set.
// append_routed runs on a second device.

#include <malloc.h>

#include <array>
#include <chrono>
#include <thread>

#include "../harness/sanitized.hpp"
#include "base/system/environment.hpp"
#include "driver_layer.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using namespace std::chrono_literals;

bool is_full() { return system::environment("LONG_RUNS") == "full"; }
int scaled(int full) { return is_full() ? full : full / 20; }

struct Usage {
    long resident_kib;
    long allocated_kib;
    long handles;
};

Usage usage() {
    // Otherwise the figure is the heap's highest mark, which depends on how the threads happened to run.
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<long>(resident_kib()), static_cast<long>((heap.uordblks + heap.hblkhd) / 1024),
            driver_handles()};
}

class LongRuns : public RuntimeTest {
protected:
    void SetUp() override { install_layer(); }

    /// Calls `run` to warm up, and then to measure. It may leave work pending.
    static void expect_no_growth(int warm_up, int length, const std::function<void(int)>& run) {
        run(warm_up);
        EXPECT_OK(cu2clDeviceSynchronize());
        const Usage warm = usage();
        run(length);
        EXPECT_OK(cu2clDeviceSynchronize());
        const Usage end = usage();
        std::printf("after %d: %+ld KiB resident, %+ld KiB allocated, %+ld handles\n", length,
                    end.resident_kib - warm.resident_kib, end.allocated_kib - warm.allocated_kib,
                    end.handles - warm.handles);
        EXPECT_LE(end.allocated_kib - warm.allocated_kib, 1024);
        // The gaps in the heap of a driver with many threads take longer than a short run to settle.
        if (is_full() && !sanitized()) {
            EXPECT_LE(end.resident_kib - warm.resident_kib, 2048);
        }
        EXPECT_EQ(end.handles, warm.handles);
        EXPECT_EQ(end.handles, static_cast<long>(cu2clGetHandleCounts().total));
    }
};

TEST_F(LongRuns, FourThreadsAllocateLaunchRecordAndFreeWithoutWaiting) {
    constexpr int threads = 4;
    // The threads share no allocation, which would make them take turns.
    std::array<int*, threads> totals{};
    std::array<cu2clStream_t, threads> streams{};
    for (int*& total : totals) total = upload({0});
    for (cu2clStream_t& stream : streams) stream = make_stream();
    int rounds_each = 0;
    const auto work = [](int rounds, int* total, cu2clStream_t stream) {
        // So that the warm-up, too, fills the queue to its bound.
        EXPECT_OK(cu2clLaunchHostFunc(stream, [](void*) { std::this_thread::sleep_for(50ms); }, nullptr));
        for (int round = 0; round < rounds; ++round) {
            int* scratch = nullptr;
            cu2clEvent_t event = make_event();
            EXPECT_OK(cu2clMallocAsync(&scratch, sizeof(int) * (1 + round % 64), stream));
            launch(increment, 1, 1, 0, stream)(scratch, total);
            launch(increment, 1, 1, 0, stream)(total, scratch);
            EXPECT_OK(cu2clEventRecord(event, stream));
            EXPECT_OK(cu2clFreeAsync(scratch, stream));
            EXPECT_OK(cu2clEventDestroy(event));
        }
        EXPECT_OK(cu2clGetLastError());
    };
    expect_no_growth(scaled(200000), scaled(100000), [&](int rounds) {
        std::array<std::jthread, threads> running;
        for (int i = 0; i < threads; ++i) running[i] = std::jthread(work, rounds / threads, totals[i], streams[i]);
        rounds_each += rounds / threads;
    });
    for (const int* total : totals) EXPECT_EQ(download(total, 1), Ints{2 * rounds_each});
}

TEST_F(LongRuns, FramesCrossTwoDevices) {
    constexpr unsigned pixels = 640 * 480;
    constexpr unsigned block = 256;
    int* image = upload(Ints(pixels));
    int* result = upload(Ints(pixels));
    Ints frame(pixels);
    expect_no_growth(50, scaled(10000), [&](int frames) {
        for (int number = 0; number < frames; ++number) {
            frame.front() = frame.back() = number;
            EXPECT_OK(cu2clMemcpy(image, frame.data(), pixels * sizeof(int), cu2clMemcpyHostToDevice));
            launch(append, pixels / block, block)(image, 1);
            launch(append_routed, pixels / block, block)(image, 2);
            launch(increment, pixels / block, block)(result, image);
            ASSERT_EQ(download(result + pixels - 2, 2), (Ints{13, number * 100 + 13}));
        }
    });
}

TEST_F(LongRuns, OneProgramHasManyKernels) {
    const int count = scaled(200);
    // The runtime knows a kernel by any address.
    const std::vector<char> addresses(count);
    std::vector<Kernel> kernels;
    kernels.reserve(count);
    for (int k = 0; k < count; ++k) {
        const std::string number = std::to_string(k);
        const std::string body = "const int k = " + number + "; data[k] += k;";
        kernels.push_back({"step" + number, &addresses[k], {pointer("int", "data")}, body});
    }
    const TestModule module(kernels);
    int* data = upload(Ints(count));
    int total_passes = 0;
    expect_no_growth(10, 100, [&](int passes) {
        void* argument = &data;
        for (int i = 0; i < passes * count; ++i) {
            EXPECT_OK(cu2clLaunchKernel(static_cast<const void*>(&addresses[i % count]), 1, 1, &argument, 0, nullptr));
        }
        total_passes += passes;
    });
    Ints expected = counting(count);
    for (int& sum : expected) sum *= total_passes;
    EXPECT_EQ(download(data, count), expected);
}

TEST_F(LongRuns, LaunchesWithoutASynchronisationStayBounded) {
    int* done = nullptr;
    EXPECT_OK(cu2clMallocManaged(&done, sizeof(int)));
    int launched = 0;
    int most_pending = 0;
    expect_no_growth(10000, scaled(1000000), [&](int launches) {
        for (int i = 0; i < launches; ++i) {
            launch(increment, 1, 1)(done, done);
            // These devices work in the host's memory, so their progress can be seen without asking the runtime.
            most_pending = std::max(most_pending, ++launched - *static_cast<volatile int*>(done));
        }
    });
    std::printf("at most %d pending\n", most_pending);
    EXPECT_EQ(*done, launched);
    EXPECT_LE(most_pending, 1024);
}

}  // namespace
}  // namespace cu2cl::test
