// A routed kernel and another thread's CUDA kernel update the same word.
#include <array>
#include <atomic>
#include <thread>

#include "support.hpp"
#include "test_module.hpp"

namespace cu2cl::test {
namespace {

using interop::launch;
using Atomics = InteropTest;

void count_wide(long* /*counter*/) {}

const TestModule wide_kernel({{"count_wide",
                               address(count_wide),
                               {pointer("long", "counter")},
                               "*counter += 0x100000001;",
                               R"("uses_atomics": true, "needs": ["fp64"],)"}});

/// Makes 100 routed launches that add to `counter`, while another thread calls `add_one`. Returns how many were made
/// in all, and how many of them failed.
template <class AddOne>
std::pair<int, int> contend(int* counter, AddOne add_one) {
    launch(count_at, 1, 1)(counter, 0);
    std::atomic<int> made = 1;
    std::atomic<bool> done = false;
    std::thread other([&] {
        for (cudaStream_t stream = make_stream(); !done; ++made) {
            add_one(stream);
            EXPECT_OK(cudaStreamSynchronize(stream));
            std::this_thread::sleep_for(std::chrono::microseconds(made % 7 * 100));
        }
    });
    int failed = 0;
    for (int i = 0; i < 100; ++i, ++made) {
        launch(count_at, 1, 1)(counter, 0);
        failed += cudaGetLastError() != cudaSuccess ? 1 : 0;
    }
    done = true;
    other.join();
    return {made, failed};
}

TEST_F(Atomics, NoUpdateIsLostToAKernelThatWasNotPorted) {
    int* counter = upload({0, 5});
    const auto [made, failed] = contend(counter, [&](cudaStream_t stream) {
        int zero = 0;
        std::array<void*, 2> arguments{&counter, &zero};
        EXPECT_OK(cudaLaunchKernel(address(count_at), 1, 1, arguments.data(), 0, stream));
    });
    EXPECT_EQ(download(counter, 2), (Ints{made - failed, 5}));
    EXPECT_EQ(failed, 0);
}

TEST_F(Atomics, NoUpdateIsLostToAnotherRoutedKernel) {
    int* counter = upload({0});
    const auto [made, failed] =
        contend(counter, [&](cudaStream_t stream) { launch(count_at, 1, 1, 0, stream)(counter, 0); });
    EXPECT_EQ(download(counter, 1), Ints{made});
    EXPECT_EQ(failed, 0);
}

TEST_F(Atomics, WordsOfBothWidthsAndTheBytesAfterThemComeBack) {
    constexpr int large = 100001;
    int* data = upload(Ints(large, 1));
    launch(count_at, 1, 3)(data, large - 1);
    launch(count_wide, 1, 1)(reinterpret_cast<long*>(data + large - 3));
    EXPECT_EQ(download(data + large - 4, 4), (Ints{1, 2, 2, 4}));
}

TEST_F(Atomics, AClashWithAScopeIsAnError) {
    SKIP_IF_IN_PLACE();
    const auto program = [] {
        int* counter = upload({0});
        {
            const interop::ResidentScope scope;
            launch(count_at, 1, 1)(counter, 0);
            cudaMemsetAsync(counter, 1, 1);
            cudaDeviceSynchronize();
        }
        std::exit(0);
    };
    EXPECT_EXIT(program(), testing::ExitedWithCode(1), "CUDA changed one of the same words");
}

TEST_F(Atomics, AKernelMayWaitForTheHost) {
    void* pinned = nullptr;
    EXPECT_OK(cudaHostAlloc(&pinned, 2 * sizeof(int), cudaHostAllocMapped));
    volatile int* words = static_cast<int*>(pinned);
    words[0] = 0;
    launch(echo_flag, 1, 1)(static_cast<int*>(pinned));
    words[0] = 7;
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT_EQ(words[1], 7);
}

}  // namespace
}  // namespace cu2cl::test
