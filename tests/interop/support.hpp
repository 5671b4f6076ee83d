// What the interop tests share. They run with the OpenCL device of CU2CL_DEVICE, beside CUDA or its double.
#pragma once

#include <cu2cl/interop.hpp>

#include <gtest/gtest.h>

#include <vector>

#include "cuda_side.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, cudaSuccess)
#define SKIP_IF_IN_PLACE() \
    if (way_of_running() == Way::in_place) GTEST_SKIP() << "launches on this device are not staged"

namespace cu2cl::test {

using Ints = std::vector<int>;

/// Ported kernels that do what append_on_cuda() does: on the tests' device, and on `cpu`.
void append(int* data, int digit);
void append_on_cpu(int* data, int digit);
/// to[i] = from[i] + 1.
void increment(int* to, const int* from);

/// Starts with no idle blocks, and fails a test that leaves an error or a block in use.
class InteropTest : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Since the test began, or since the previous call.
    std::pair<std::size_t, std::size_t> bytes_from_and_to_cuda();

private:
    interop::Counters seen_;
};

int* upload(const Ints& values);
Ints download(const int* data, std::size_t count);
cudaStream_t make_stream();
/// The process's own memory, without the double's "GPU".
std::size_t resident_bytes();
bool simulated();

/// Of a routed launch on the tests' device.
enum class Way : std::uint8_t { in_place, guarded, rehearsed };
Way way_of_running();
std::size_t blocks_for_each_buffer();

}  // namespace cu2cl::test
