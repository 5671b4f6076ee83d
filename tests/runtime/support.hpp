// What the runtime's tests share. They run on the device that CU2CL_DEVICE names.
#pragma once

#include <cu2cl/launch.hpp>
#include <cu2cl/runtime.hpp>

#include <gtest/gtest.h>

#include <numeric>
#include <string>
#include <vector>

#include "test_module.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, cu2clSuccess) << cu2clGetLastErrorMessage()

namespace cu2cl::test {

using Ints = std::vector<int>;

/// data[i] = data[i] * 10 + digit. The digits of a result spell the order of the launches.
void append(int* data, int digit);
/// to[i] = from[i] + 1.
void increment(int* to, const int* from);
/// The same as append(), under a name that can be routed elsewhere.
void append_routed(int* data, int digit);
/// Writes data[i] after `rounds` dependent steps, so that it takes a while.
void churn(unsigned* data, int rounds);

/// Leaves the device clean, and fails a test that ends with an error that it did not take.
class RuntimeTest : public testing::Test {
protected:
    void TearDown() override;
};

/// Runs each death test in a fresh process, which sees the variables that the test has set.
class ProcessTest : public RuntimeTest {
protected:
    void SetUp() override;
    void TearDown() override;
    void set(const std::string& name, const std::string& text);

private:
    std::vector<std::pair<std::string, std::string>> saved_;
};

std::string device_kind();
/// Oclgrind or the DSP, which are a thousand times slower than the rest.
bool simulated();
/// For random tests: 1, or what --gtest_random_seed says.
unsigned seed();
std::size_t resident_kib();

Ints counting(std::size_t count, int first = 0);
int* upload(const Ints& values);
Ints download(const int* data, std::size_t count);
cu2clStream_t make_stream(unsigned flags = cu2clStreamNonBlocking);
cu2clEvent_t make_event(unsigned flags = cu2clEventDefault);

/// Takes the last error, and checks its code and a part of its message.
testing::AssertionResult failed_with(cu2clError_t code, const std::string& part = "");

}  // namespace cu2cl::test
