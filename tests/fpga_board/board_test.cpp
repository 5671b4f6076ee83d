// The runtime on the driver of this folder.
#include <cu2cl/native.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <future>
#include <thread>

#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/system/libraries.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using namespace std::chrono_literals;

void reverse(int* /*data*/) {}
void add_boxed(int* /*data*/, int /*amount*/) {}
void add_through(ulong* /*address*/) {}

/// Passed as a large struct is.
Argument boxed(const std::string& name) {
    Argument argument = value("int", name);
    argument.declaration = "__global const int* " + name;
    argument.manifest = R"({"kind": "value_buffer", "parameter": @})";
    return argument;
}

const TestModule kernels({
    {"reverse",
     address(reverse),
     {pointer("int", "data")},
     "__local volatile int kept[5120];"
     "for (int j = 0; j < 5120; j++) kept[j] = data[j];"
     "for (int j = 0; j < 5120; j++) data[j] = kept[5119 - j];",
     R"("static_shared_bytes": 20480,)"},
    {"add_boxed", address(add_boxed), {pointer("int", "data"), boxed("amount")}, "data[i] += *amount;"},
    {"add_through",
     address(add_through),
     {pointer("ulong", "address"), pointer_table("read_write")},
     "++*LOAD(*address);"},
});

/// Stands for a long kernel: it holds up a stream until it is opened, or for two seconds.
class Gate {
public:
    explicit Gate(cu2clStream_t stream) {
        const auto hold = [](const cu2clNativeQueue* device, const cu2clNativeBuffer*, void* data) {
            auto* event = static_cast<cl_event*>(data);
            *event = clCreateUserEvent(device->context, nullptr);
            return clEnqueueBarrierWithWaitList(device->queue, 1, event, nullptr);
        };
        cl_event event = nullptr;
        EXPECT_OK(cu2clEnqueueNative(nullptr, stream, nullptr, 0, hold, static_cast<void*>(&event)));
        was_in_time_ = std::async(std::launch::async, [event, opened = opened_.get_future()] {
            const bool in_time = opened.wait_for(2s) == std::future_status::ready;
            clSetUserEventStatus(event, CL_COMPLETE);
            clReleaseEvent(event);
            return in_time;
        });
    }

    /// False if the caller had to wait for the gate.
    bool open() {
        opened_.set_value();
        return was_in_time_.get();
    }

private:
    std::promise<void> opened_;
    std::future<bool> was_in_time_;
};

using Board = RuntimeTest;

TEST_F(Board, ResultsReachManagedMappedAndRegisteredMemory) {
    int* managed = nullptr;
    int* mapped = nullptr;
    alignas(4096) static std::array<int, 1024> registered;
    EXPECT_OK(cu2clMallocManaged(&managed, sizeof(int)));
    EXPECT_OK(cu2clHostAlloc(&mapped, sizeof(int), cu2clHostAllocMapped));
    EXPECT_OK(cu2clHostRegister(registered.data(), sizeof registered, cu2clHostRegisterMapped));
    for (int* data : {managed, mapped, registered.data()}) {
        for (const int start : {4, 7}) {
            *data = start;
            launch(append, 1, 1)(data, 2);
            EXPECT_OK(cu2clDeviceSynchronize());
            EXPECT_EQ(*data, start * 10 + 2);
        }
    }
}

TEST_F(Board, NoCallWaitsForEarlierWork) {
    int* data = upload({0});
    cu2clStream_t stream = make_stream();
    cu2clEvent_t event = make_event();
    launch(append, 1, 1, 0, stream)(data, 1);
    Gate gate(stream);
    launch(append, 1, 1, 0, stream)(data, 2);
    EXPECT_OK(cu2clEventRecord(event, stream));
    EXPECT_EQ(cu2clStreamQuery(stream), cu2clErrorNotReady);
    EXPECT_TRUE(gate.open());
    EXPECT_OK(cu2clEventSynchronize(event));
    EXPECT_EQ(download(data, 1), Ints{12});
}

TEST_F(Board, LaunchesStartWithoutAFurtherCall) {
    std::string error;
    void* driver = system::load_library(CU2CL_BOARD_DRIVER, error);
    const auto holds_a_launch = reinterpret_cast<bool (*)()>(system::find_symbol(driver, "board_holds_a_launch"));
    launch(append, 1, 1)(upload({0}), 1);
    for (int tries = 0; tries < 1000 && holds_a_launch(); ++tries) std::this_thread::sleep_for(10ms);
    EXPECT_FALSE(holds_a_launch());
}

TEST_F(Board, HasTheLocalMemoryOfItsImage) {
    cu2clDeviceProp properties;
    EXPECT_OK(cu2clGetDeviceProperties(&properties, 0));
    EXPECT_EQ(properties.sharedMemPerBlock, 48U << 10U);
    const Ints values = counting(5120);
    int* data = upload(values);
    launch(reverse, 1, 1)(data);
    EXPECT_EQ(download(data, values.size()), Ints(values.rbegin(), values.rend()));
}

TEST_F(Board, TheBufferOfALargeArgumentOutlivesItsLaunch) {
    int* data = upload({0});
    launch(add_boxed, 1, 1)(data, 1);
    Gate gate(nullptr);
    launch(add_boxed, 1, 1)(data, 20);
    gate.open();
    EXPECT_EQ(download(data, 1), Ints{21});
}

TEST_F(Board, SoDoesAPointerTableThatAnAllocationOutdates) {
    int* target = upload({0});
    ulong* address = nullptr;
    EXPECT_OK(cu2clMalloc(&address, sizeof(ulong)));
    EXPECT_OK(cu2clMemcpy(address, static_cast<void*>(&target), sizeof(ulong), cu2clMemcpyHostToDevice));
    launch(add_through, 1, 1)(address);
    Gate gate(nullptr);
    launch(add_through, 1, 1)(address);
    int* another = nullptr;
    EXPECT_OK(cu2clMalloc(&another, sizeof(int)));
    gate.open();
    EXPECT_EQ(download(target, 1), Ints{2});
}

TEST_F(Board, ThoseBuffersDoNotPileUp) {
    int* data = upload({0});
    const std::size_t before = cu2clGetHandleCounts().buffers;
    for (int round = 0; round < 300; ++round) {
        launch(add_boxed, 1, 1)(data, 1);
        std::this_thread::sleep_for(2ms);
    }
    EXPECT_LT(cu2clGetHandleCounts().buffers - before, 300U);
    EXPECT_EQ(download(data, 1), Ints{300});
}

TEST_F(Board, IsReprogrammedWhenLaunchesChangeBetweenImages) {
    int* data = upload({0});
    launch(add_boxed, 1, 1)(data, 1);
    const std::filesystem::path loads = "loads-" + std::to_string(system::process_id());
    system::set_environment("BOARD_LOADS", loads);
    for (int round = 0; round < 2; ++round) {
        launch(append, 1, 1)(data, 2);
        launch(increment, 1, 1)(data, data);
        launch(add_boxed, 1, 1)(data, 1);
    }
    system::set_environment("BOARD_LOADS", "");
    EXPECT_EQ(system::read_file(loads), "append\nadd_boxed\nappend\nadd_boxed\n");
    std::filesystem::remove(loads);
}

}  // namespace
}  // namespace cu2cl::test
