#include "support.hpp"

#include <cu2cl/internal/program.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/system/environment.hpp"

namespace cu2cl::test {

void append(int* /*data*/, int /*digit*/) {}
void increment(int* /*to*/, const int* /*from*/) {}
void append_routed(int* /*data*/, int /*digit*/) {}
void churn(unsigned* /*data*/, int /*rounds*/) {}

namespace {

constexpr const char* append_body = "data[i] = (uint)data[i] * 10 + digit;";

const TestModule shared_kernels({
    {"append", address(append), {pointer("int", "data"), value("int", "digit")}, append_body},
    {"increment",
     address(increment),
     {pointer("int", "to", "write"), pointer("int", "from", "read")},
     "to[i] = from[i] + 1;"},
    {"append_routed",
     address(append_routed),
     {pointer("int", "data"), value("int", "digit")},
     append_body,
     R"("cuda_name": "stage::routed",)"},
    {"churn",
     address(churn),
     {pointer("uint", "data"), value("int", "rounds")},
     "uint x = data[i]; while (rounds--) x = x * x + 12345u; data[i] = x;"},
});

}  // namespace

void RuntimeTest::TearDown() {
    EXPECT_OK(cu2clGetLastError());
    EXPECT_OK(cu2clDeviceReset());
}

void ProcessTest::SetUp() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

void ProcessTest::TearDown() {
    for (auto saved = saved_.rbegin(); saved != saved_.rend(); ++saved) {
        if (saved->second.empty()) {
            unsetenv(saved->first.c_str());
        } else {
            setenv(saved->first.c_str(), saved->second.c_str(), 1);
        }
    }
    RuntimeTest::TearDown();
}

void ProcessTest::set(const std::string& name, const std::string& text) {
    saved_.emplace_back(name, system::environment(name.c_str()));
    setenv(name.c_str(), text.c_str(), 1);
}

std::string device_kind() { return runtime::device_kind(runtime::open_device("")); }
bool simulated() { return device_kind() == "oclgrind" || device_kind() == "dsp"; }

unsigned seed() { return std::max(GTEST_FLAG_GET(random_seed), 1); }

std::size_t resident_kib() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * 4;
}

Ints counting(std::size_t count, int first) {
    Ints values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

int* upload(const Ints& values) {
    int* data = nullptr;
    EXPECT_OK(cu2clMalloc(&data, values.size() * sizeof(int)));
    EXPECT_OK(cu2clMemcpy(data, values.data(), values.size() * sizeof(int), cu2clMemcpyHostToDevice));
    return data;
}

Ints download(const int* data, std::size_t count) {
    Ints values(count, -1);
    EXPECT_OK(cu2clMemcpy(values.data(), data, count * sizeof(int), cu2clMemcpyDeviceToHost));
    return values;
}

cu2clStream_t make_stream(unsigned flags) {
    cu2clStream_t stream = nullptr;
    EXPECT_OK(cu2clStreamCreateWithFlags(&stream, flags));
    return stream;
}

cu2clEvent_t make_event(unsigned flags) {
    cu2clEvent_t event = nullptr;
    EXPECT_OK(cu2clEventCreate(&event, flags));
    return event;
}

testing::AssertionResult failed_with(cu2clError_t code, const std::string& part) {
    const cu2clError_t error = cu2clGetLastError();
    const std::string message = cu2clGetLastErrorMessage();
    if (error == code && message.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the last error is " << cu2clGetErrorName(error) << ": " << message;
}

}  // namespace cu2cl::test
