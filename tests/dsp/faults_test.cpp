// Kernels that crash, and the lives of the QEMU processes.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "fixture.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr cl_int illegal_address = -9999;

const char* const store = "kernel void k(global int* p) { p[get_global_id(0)] = 1; }";

std::vector<int> child_processes() {
    std::vector<int> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        std::ifstream status(entry.path() / "stat");
        int id = 0, parent = 0;
        std::string name, state;
        if (status >> id >> name >> state >> parent && parent == getpid() && entry.path().filename() != "self") {
            children.push_back(id);
        }
    }
    return children;
}

TEST_F(Dsp, ACrashFailsItsLaunchAndTheNextOneWorks) {
    const cl::Kernel k = kernel("kernel void k(global int* p) { if (get_global_id(0) == 2) p[1000] += 1; }");
    const cl::Buffer data = buffer(counting(1001));
    const cl::Event crashed = launch(k, 4, 2, cl::Buffer());
    EXPECT_EQ(outcome(launch(k, 4, 2, data)), CL_COMPLETE);
    EXPECT_EQ(outcome(crashed), illegal_address);
    EXPECT_EQ(reports, "kernel 'k' failed: work-item (2, 0, 0) used the invalid address 0xfa0");
    EXPECT_EQ(read<int>(data).back(), 1001);
}

TEST_F(Dsp, ACrashWithoutAnEventFailsTheNextWaitOnce) {
    cl::Kernel k = kernel(store);
    k.setArg(0, cl::Buffer());
    const auto after_a_crash = [&](const std::function<void()>& wait) {
        queue.enqueueNDRangeKernel(k, cl::NullRange, 1);
        EXPECT_NE(error_of(wait), CL_SUCCESS);
        EXPECT_EQ(error_of(wait), CL_SUCCESS);
    };
    after_a_crash([&] { queue.finish(); });
    after_a_crash([&] { read<int>(zeros<int>(1)); });
    after_a_crash([&] {
        cl::Event marker;
        queue.enqueueMarkerWithWaitList(nullptr, &marker);
        marker.wait();
    });
}

TEST_F(Dsp, MisalignedAccessesFault) {
    const cl::Program program = build(R"(typedef struct { int words[20]; } Block;
        kernel void vector(global char* p, int at) { ((global float4*)(p + at))[get_global_id(0)] = 1; }
        kernel void atomic(global char* p, int at) { atomic_inc((global int*)(p + at)); }
        kernel void block(global char* p, int at) { *(global Block*)(p + 128) = *(global Block*)(p + at); }
        kernel void lanes(global char* p, int at) { vstore4(vload4(1, (global int*)(p + at)), 0, (global int*)p); })");
    const cl::Buffer data = zeros<int>(64);
    const auto run = [&](const char* name, int at) { return outcome(launch({program, name}, 1, 1, data, at)); };
    EXPECT_EQ(run("vector", 4), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, HasSubstr("at line 2 used a misaligned address, 4 past a multiple of 16"));
    EXPECT_EQ(run("vector", 16), CL_COMPLETE);
    for (const char* name : {"atomic", "block", "lanes"}) {
        EXPECT_EQ(run(name, 2), CL_OUT_OF_RESOURCES) << name;
        EXPECT_EQ(run(name, 4), CL_COMPLETE) << name;
    }
}

TEST_F(Dsp, DivergentBarriersFault) {
    const cl::Kernel k = kernel(R"(kernel void k(uint n) {
        if (get_local_id(0) >= n) return;
        barrier(CLK_LOCAL_MEM_FENCE);
    })");
    EXPECT_EQ(outcome(launch(k, 8, 8, 5)), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, HasSubstr("(5, 0, 0) at line 3 and the first of its group did not reach the same barrier"));
    EXPECT_EQ(outcome(launch(k, 8, 8, 8)), CL_COMPLETE);
}

TEST_F(Dsp, TrapsAndRunningOffLocalMemoryFault) {
    EXPECT_EQ(outcome(launch(kernel("kernel void k() { __builtin_trap(); }"), 1, 1)), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, HasSubstr("at line 1 reached a trap"));
    EXPECT_EQ(outcome(launch(kernel("kernel void k(local char* p) { p[768 * 1024] = 1; }"), 1, 1, cl::Local(1))),
              illegal_address);
    EXPECT_THAT(reports, HasSubstr("invalid address"));
}

TEST_F(Dsp, StacksAreAsLargeAsAKernelNeedsOrTheLaunchIsRefused) {
    const cl::Kernel k = kernel(R"(kernel void k(global int* out, int step) {
        int own[128 * 1024];
        for (int i = 0; i < 128 * 1024; i += step) own[i] = get_local_id(0);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 128 * 1024; i += step) out[get_local_id(0)] += own[i];
    })");
    EXPECT_NEAR(k.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device), 513 * 1024, 1024);
    const cl::Buffer out = zeros<int>(3);
    launch(k, 3, 3, out, 1);
    EXPECT_THAT(read<int>(out), ElementsAre(0, 128 * 1024, 256 * 1024));
    EXPECT_EQ(k.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device), 511);
    EXPECT_EQ(error_of([&] { launch(k, 512, 512, out, 1); }), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, HasSubstr("bytes of stack, and the DSP has 268435456"));
}

TEST_F(Dsp, SurvivesTheDeathOfQemu) {
    const cl::Kernel k = kernel(store);
    const cl::Buffer data = zeros<int>(1);
    launch(k, 1, 1, data).wait();
    const std::vector<int> children = child_processes();
    ASSERT_THAT(children, SizeIs(1));
    kill(children[0], SIGKILL);
    EXPECT_EQ(outcome(launch(k, 1, 1, data)), CL_OUT_OF_RESOURCES);
    EXPECT_THAT(reports, HasSubstr("QEMU ended with status 137"));
    EXPECT_EQ(outcome(launch(k, 1, 1, data)), CL_COMPLETE);
}

TEST_F(Dsp, ProcessesAreBoundedAndEndWithTheirPrograms) {
    const auto binaries = build(store).getInfo<CL_PROGRAM_BINARIES>();
    std::vector<cl::Program> programs;
    while (programs.size() < 18) programs.emplace_back(context, std::vector{device}, binaries).build();
    programs.push_back(programs.front());
    for (const cl::Program& program : programs) launch({program, "k"}, 1, 1, zeros<int>(1)).wait();
    EXPECT_THAT(child_processes(), SizeIs(16));
    programs.clear();
    EXPECT_THAT(child_processes(), IsEmpty());
}

void die_during_an_endless_kernel() {
    const Device dsp;
    const cl::Buffer flag = dsp.zeros<int>(1);
    const volatile int* started = static_cast<int*>(dsp.queue.enqueueMapBuffer(flag, CL_TRUE, CL_MAP_READ, 0, 4));
    dsp.launch(dsp.kernel("kernel void k(global volatile int* p) { for (;;) *p = 1; }"), 1, 1, flag);
    while (*started == 0) std::this_thread::yield();
    raise(SIGKILL);
}

TEST(DspProcess, DoesNotOutliveAKilledApplication) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    // The orphan becomes this process's child, so its end can be seen.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    EXPECT_EXIT(die_during_an_endless_kernel(), testing::KilledBySignal(SIGKILL), "");
    int status = 0;
    ASSERT_GT(wait(&status), 0);
    EXPECT_TRUE(testing::KilledBySignal(SIGKILL)(status));
}

}  // namespace
