#include "support.hpp"

#include <cu2cl/internal/program.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "test_module.hpp"

namespace cu2cl::test {

void append(int* /*data*/, int /*digit*/) {}
void append_on_cpu(int* /*data*/, int /*digit*/) {}
void increment(int* /*to*/, const int* /*from*/) {}

namespace {

Kernel appending(const std::string& name, const void* kernel) {
    return {name, kernel, {pointer("int", "data"), value("int", "digit")}, "data[i] = (uint)data[i] * 10 + digit;"};
}

const TestModule shared_kernels({appending("append", address(append)),
                                 appending("append_on_cpu", address(append_on_cpu)),
                                 appending("append_on_cuda", address(append_on_cuda)),
                                 {"count_at",
                                  address(count_at),
                                  {pointer("int", "data"), value("int", "at")},
                                  "atomic_add(data + at, 1);",
                                  R"("uses_atomics": true,)"},
                                 {"echo_flag",
                                  address(echo_flag),
                                  {pointer("int", "words")},
                                  "while (*(volatile __global int*)words == 0) {} words[1] = words[0];",
                                  R"("polls": true,)"},
                                 {"increment",
                                  address(increment),
                                  {pointer("int", "to", "write"), pointer("int", "from", "read")},
                                  "to[i] = from[i] + 1;"}});

}  // namespace

void InteropTest::SetUp() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    interop::release_idle_staging();
    seen_ = interop::counters();
}

void InteropTest::TearDown() {
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT_OK(cudaGetLastError());
    EXPECT_EQ(interop::counters().bytes_in_use, 0U);
}

std::pair<std::size_t, std::size_t> InteropTest::bytes_from_and_to_cuda() {
    const interop::Counters before = std::exchange(seen_, interop::counters());
    return {seen_.bytes_copied_from_cuda - before.bytes_copied_from_cuda,
            seen_.bytes_copied_to_cuda - before.bytes_copied_to_cuda};
}

int* upload(const Ints& values) {
    int* data = nullptr;
    EXPECT_OK(cudaMalloc(&data, values.size() * sizeof(int)));
    EXPECT_OK(cudaMemcpy(data, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
    EXPECT_OK(cudaStreamSynchronize(nullptr));
    return data;
}

Ints download(const int* data, std::size_t count) {
    Ints values(count, -1);
    EXPECT_OK(cudaMemcpy(values.data(), data, count * sizeof(int), cudaMemcpyDeviceToHost));
    return values;
}

cudaStream_t make_stream() {
    cudaStream_t stream = nullptr;
    EXPECT_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

std::size_t resident_bytes() {
    std::size_t total = 0;
    std::size_t resident = 0;
    std::size_t shared = 0;
    std::ifstream("/proc/self/statm") >> total >> resident >> shared;
    return (resident - shared) * 4096;
}

bool simulated() {
    const std::string& kind = runtime::device_kind(runtime::open_device(""));
    return kind == "dsp" || kind == "oclgrind";
}

Way way_of_running() {
    const std::string& kind = runtime::device_kind(runtime::open_device(""));
    if (kind == "cpu" || kind == "fpga-emu") return Way::guarded;
    return kind == "gpu" && std::getenv("CU2CL_GPU_QUEUE") == nullptr ? Way::in_place : Way::rehearsed;
}

std::size_t blocks_for_each_buffer() {
    if (way_of_running() == Way::in_place) return 0;
    return way_of_running() == Way::rehearsed ? 2 : 1;
}

}  // namespace cu2cl::test

int main(int argc, char** argv) {
    // One death test hides the GPU from its child.
    const bool is_child = std::any_of(
        argv, argv + argc, [](std::string_view flag) { return flag.starts_with("--gtest_internal_run_death_test"); });
    testing::InitGoogleTest(&argc, argv);
    int gpus = 0;
    if (!is_child && (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0)) {
        std::puts("This machine has no NVIDIA GPU.");
        constexpr int skipped = 77;
        return skipped;
    }
    setenv("CU2CL_ROUTE", "append_on_cuda=cuda,append_on_cpu=cpu", 0);
    return RUN_ALL_TESTS();
}
