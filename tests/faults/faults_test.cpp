// Fails each OpenCL call of the runtime and its libraries in turn. append_routed runs on a second device.
#include <cu2cl/blas.h>
#include <cu2cl/fft.h>
#include <cu2cl/rand.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "driver_layer.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using testing::ExitedWithCode;

/// Ends an attempt at the first call that fails, as a careful program would.
struct Stopped {
    int code;
};

template <class Status>
void must(Status status) {
    if (static_cast<int>(status) != 0) throw Stopped{static_cast<int>(status)};
}

template <class... Parameters, class... Arguments>
void must_launch(void (*kernel)(Parameters...), cu2clStream_t stream, Arguments... arguments) {
    launch(kernel, 1, 4, 0, stream)(arguments...);
    must(cu2clGetLastError());
}

/// An API's codes for a lack of memory, for a launch without resources, and for work that has failed.
struct Codes {
    int memory = cu2clErrorMemoryAllocation;
    int launch = cu2clErrorLaunchOutOfResources;
    int work = cu2clErrorLaunchFailure;

    int of(const Fault& fault) const {
        if (fault.status == CL_OUT_OF_HOST_MEMORY) return memory;
        if (fault.function == "clEnqueueNDRangeKernel") return launch;
        return fault.function == "clFinish" ? work : memory;
    }
};

class Faults : public ProcessTest {
protected:
    void SetUp() override {
        ProcessTest::SetUp();
        install_layer();
        earlier = upload(counting(count, 1));
        out = upload(Ints(count));
    }

    /// `work` either leaves `expected` in `out`, or stops with the code that matches the fault, and names that.
    void sweep(const std::function<void()>& work, const Ints& expected,
               const std::function<bool(const Fault&, int)>& matches) {
        int code = 0;
        const auto attempt = [&] {
            code = 0;
            try {
                work();
            } catch (const Stopped& stopped) {
                code = stopped.code;
            }
        };
        const int faults = fail_each_call(attempt, [&](const Fault& fault) {
            SCOPED_TRACE(fault.function + " failed with " + fault.status_name());
            const std::string message = cu2clGetLastErrorMessage();
            cu2clGetLastError();
            EXPECT_OK(cu2clDeviceSynchronize());
            if (code == 0) {
                EXPECT_EQ(download(out, expected.size()), expected);
            } else {
                EXPECT_TRUE(fault && matches(fault, code)) << code << ": " << message;
                // CLBlast puts codes of its own in the place of some.
                EXPECT_TRUE(message.ends_with("failed with " + fault.status_name()) ||
                            message.find("with " + fault.status_name() + ";") != std::string::npos ||
                            message.starts_with("CLBlast failed with "))
                    << message;
            }
            EXPECT_EQ(download(earlier, count), counting(count, 1));
            EXPECT_OK(cu2clMemset(out, 0, count * sizeof(int)));
            EXPECT_OK(cu2clDeviceSynchronize());
        });
        EXPECT_GT(faults, 0);
        std::printf("%d faults\n", faults);
    }

    void sweep(const std::function<void()>& work, const Ints& expected) {
        sweep(work, expected, [](const Fault& fault, int code) { return code == Codes().of(fault); });
    }

    void copy_to_out(const void* from, cu2clStream_t stream = nullptr) const {
        must(cu2clMemcpyAsync(out, from, 4 * sizeof(int), cu2clMemcpyDefault, stream));
    }

    static constexpr std::size_t count = 128;
    /// 1, 2, 3 and so on, which no fault may change.
    int* earlier = nullptr;
    int* out = nullptr;
};

/// An allocation of one attempt. A fault may hit the call that frees it, which must then work the second time.
template <cu2clError_t (*free)(void*)>
struct Freed {
    ~Freed() {
        if (free(data) != cu2clSuccess) {
            EXPECT_OK(free(data));
        }
    }
    int* data = nullptr;
};

using Starts = ProcessTest;

TEST_F(Starts, ADriverThatCannotListItsDevicesIsNamed) {
    set("CU2CL_DEVICE", "cpu");
    const auto start = [](const std::string& failing) {
        cl_platform_id platform = nullptr;
        clGetPlatformIDs(1, &platform, nullptr);
        install_layer(platform);
        set_fault_policy([=](const char* call) { return call == failing ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS; });
        cu2clSetDevice(0);
    };
    set("OCL_ICD_VENDORS", "pocl.icd");
    for (const char* call : {"clGetPlatformInfo", "clGetDeviceIDs", "clGetDeviceInfo"}) {
        EXPECT_EXIT(start(call), ExitedWithCode(2), "did not load: .*pocl.*CL_OUT_OF_HOST_MEMORY") << call;
    }
}

TEST_F(Starts, ADeviceThatFailedToOpenOpensLaterWithItsTrueLimits) {
    const auto start = [] {
        install_layer();
        cu2clError_t status = cu2clSuccess;
        int devices = 0;
        cu2clDeviceProp properties{};
        const auto open = [&] {
            status = cu2clGetDeviceCount(&devices);
            if (status == cu2clSuccess) status = cu2clGetDeviceProperties(&properties, 0);
        };
        const int faults = fail_each_call(open, [&](const Fault& fault) {
            if (fault ? !failed_with(cu2clErrorMemoryAllocation, fault.status_name()) : status != 0) std::exit(3);
        });
        std::exit(faults > 20 && properties.maxThreadsPerBlock == 1024 && properties.totalGlobalMem > 0 ? 0 : 3);
    };
    EXPECT_EXIT(start(), ExitedWithCode(0), "");
}

TEST_F(Faults, Copies) {
    const Ints host{7, 8, 9, 10};
    sweep(
        [&] {
            Freed<cu2clFree> fresh;
            Ints back(4);
            must(cu2clMalloc(&fresh.data, 16 * sizeof(int)));
            must(cu2clMemset(fresh.data, 0, sizeof(int)));
            must(cu2clMemcpy2D(fresh.data, 16, host.data(), 8, 8, 2, cu2clMemcpyHostToDevice));
            must(cu2clMemcpy2D(fresh.data + 1, 16, earlier, 8, 4, 2, cu2clMemcpyDeviceToDevice));
            must(cu2clMemcpy(fresh.data + 1, fresh.data, 6 * sizeof(int), cu2clMemcpyDeviceToDevice));
            must(cu2clMemcpy2D(back.data(), 8, fresh.data + 1, 16, 8, 2, cu2clMemcpyDeviceToHost));
            copy_to_out(back.data());
        },
        {7, 1, 9, 3});
}

void built(int* /*to*/) {}

TEST_F(Faults, BuildsFromTheCacheAndFromAnEditedSource) {
    const Kernel kernel{"built", address(built), {pointer("int", "to")}, "to[i] = 40 + i;"};
    const auto load_and_run = [&] {
        const TestModule module({kernel});
        must_launch(built, nullptr, out);
    };
    load_and_run();
    sweep(load_and_run, counting(4, 40));

    FormText edited = make_form({kernel});
    edited.source += "// After an edit, the signature is checked.\n";
    const TestModule module({edited}, kernel);
    set("CU2CL_CACHE_DIR", "/proc/unwritable");
    // Each failure after the compiler has run costs another run, so only the first query of each kind fails.
    for (const std::string failing :
         {"clCreateProgramWithSource", "clBuildProgram", "clCreateKernel", "clGetKernelInfo", "clGetKernelArgInfo"}) {
        set_fault_policy([&](const char* call) { return call == failing ? CL_OUT_OF_RESOURCES : CL_SUCCESS; });
        launch(built, 1, 4)(out);
        set_fault_policy(nullptr);
        EXPECT_TRUE(failed_with(cu2clErrorMemoryAllocation, "kernel built (test.cu:7)")) << failing;
    }
    launch(built, 1, 4)(out);
    EXPECT_EQ(download(out, 4), counting(4, 40));
}

TEST_F(Faults, DataThatMovesBetweenDevices) {
    sweep(
        [&] {
            Freed<cu2clFree> fresh;
            must(cu2clMalloc(&fresh.data, 4 * sizeof(int)));
            must_launch(increment, nullptr, fresh.data, earlier);
            must_launch(append_routed, nullptr, fresh.data, 7);
            must_launch(increment, nullptr, out, fresh.data);
        },
        {28, 38, 48, 58});
}

TEST_F(Faults, TheOnlyCopyOfDataSurvivesAFailedMove) {
    int digits = 0;
    const auto attempt = [&] { launch(increment, 1, 1)(out + 1, out); };
    fail_each_call(attempt, [&](const Fault&) {
        cu2clGetLastError();
        EXPECT_EQ(download(out, 1), Ints{digits});
        digits = (digits + 1) % 10;
        EXPECT_OK(cu2clMemset(out, 0, sizeof(int)));
        launch(append_routed, 1, 1)(out, digits);
        EXPECT_OK(cu2clDeviceSynchronize());
    });
}

TEST_F(Faults, StreamsEventsAndHostFunctions) {
    cu2clStream_t first = make_stream();
    cu2clStream_t second = make_stream();
    cu2clEvent_t start = make_event();
    cu2clEvent_t stop = make_event();
    int* pinned = nullptr;
    EXPECT_OK(cu2clMallocHost(&pinned, 4 * sizeof(int)));
    sweep(
        [&] {
            float milliseconds = 0;
            must(cu2clEventRecord(start, first));
            must_launch(increment, first, pinned, earlier);
            must(cu2clLaunchHostFunc(first, [](void* data) { *static_cast<int*>(data) *= 50; }, pinned));
            must(cu2clEventRecord(stop, first));
            must(cu2clStreamWaitEvent(second, stop));
            copy_to_out(pinned, second);
            if (const cu2clError_t status = cu2clStreamQuery(second); status != cu2clErrorNotReady) must(status);
            must(cu2clEventSynchronize(stop));
            must(cu2clEventElapsedTime(&milliseconds, start, stop));
            must(cu2clStreamSynchronize(second));
        },
        {100, 3, 4, 5});
}

void indirect(int* /*to*/) {}
std::array<int, 4> taps{5, 6, 7, 8};
int* taps_pointer = taps.data();

TEST_F(Faults, VariablesStoredPointersTheLogAndGraphs) {
    const TestModule module(
        {{"indirect",
          address(indirect),
          {pointer("int", "to"), variable("ulong", "taps_pointer", "read"), pointer_table("read"), log_buffer()},
          "to[i] = LOAD(*taps_pointer)[i];"}},
        {{"taps", &taps, sizeof taps}, {"taps_pointer", &taps_pointer, sizeof(int*), "[0]"}});
    cu2clStream_t stream = make_stream();
    const auto run = [&] {
        Freed<cu2clFree> changes_the_table;
        must(cu2clMallocManaged(&changes_the_table.data, sizeof(int)));
        must_launch(indirect, stream, out);
        must(cu2clStreamSynchronize(stream));
    };
    // The runtime's own kernel, which makes the table, fails as a lack of memory.
    sweep(run, {5, 6, 7, 8},
          [](const Fault& fault, int code) { return code == Codes().of(fault) || code == Codes().memory; });

    cu2clGraph_t graph = nullptr;
    cu2clGraphExec_t ready = nullptr;
    EXPECT_OK(cu2clStreamBeginCapture(stream, cu2clStreamCaptureModeGlobal));
    copy_to_out(earlier, stream);
    launch(append, 1, 4, 0, stream)(out, 9);
    EXPECT_OK(cu2clStreamEndCapture(stream, &graph));
    EXPECT_OK(cu2clGraphInstantiate(&ready, graph, 0));
    sweep([&] { must(cu2clGraphLaunch(ready, stream)); }, {19, 29, 39, 49});
}

TEST_F(Faults, ALaunchThatIsEnqueuedCounts) {
    launch(increment, 1, 1)(out, out);
    const auto failing = [](std::string_view call) {
        return call == "clEnqueueMarkerWithWaitList" || call == "clFlush";
    };
    set_fault_policy([&](const char* call) { return failing(call) ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS; });
    for (int i = 1; i < 600; ++i) launch(increment, 1, 1)(out, out);
    set_fault_policy(nullptr);
    EXPECT_EQ(download(out, 1), Ints{600});
}

TEST_F(Faults, ACopyIsOverWhenItsWaitHasFailed) {
    Ints host{0};
    launch(churn, 1, 1)(reinterpret_cast<unsigned*>(out), 20000000);
    bool failed = false;
    set_fault_policy([&](std::string_view call) {
        return call == "clFinish" && !std::exchange(failed, true) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    });
    cu2clMemcpy(host.data(), earlier, sizeof(int), cu2clMemcpyDeviceToHost);
    set_fault_policy(nullptr);
    EXPECT_TRUE(failed_with(cu2clErrorLaunchFailure, "CL_OUT_OF_RESOURCES"));
    EXPECT_EQ(host, Ints{1});
}

TEST_F(Faults, AResetEndsWorkThatHasFailed) {
    launch(increment, 1, 4)(out, earlier);
    set_fault_policy([](const char*) { return CL_INVALID_COMMAND_QUEUE; });
    EXPECT_EQ(cu2clDeviceReset(), cu2clErrorLaunchFailure);
    set_fault_policy(nullptr);
    cu2clFree(out);
    EXPECT_TRUE(failed_with(cu2clErrorInvalidValue, "not the start of a live allocation"));
}

TEST_F(Faults, MemoryThatRunsOutAtItsFirstUseFailsAProgramThatDoesNotAsk) {
    const auto program = [](std::size_t bytes) {
        void* data = nullptr;
        if (cu2clMalloc(&data, bytes) != cu2clSuccess) std::exit(0);
        set_fault_policy([](const char*) { return CL_MEM_OBJECT_ALLOCATION_FAILURE; });
        cu2clMemset(data, 1, bytes);
        set_fault_policy(nullptr);
        std::exit(0);
    };
    EXPECT_EXIT(program(64), ExitedWithCode(1), "a buffer of 256 bytes failed with CL_MEM_OBJECT_ALLOCATION_FAILURE");
    EXPECT_EXIT(program(std::size_t{1} << 45U), ExitedWithCode(0), "cannot allocate");
}

TEST_F(Faults, AfterFailedWorkACallbackIsToldAndAHostFunctionIsSkipped) {
    const auto program = [] {
        set_fault_policy([](std::string_view call) {
            return call == "clWaitForEvents" ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
        });
        cu2clEventRecord(make_event());
        cu2clLaunchHostFunc(nullptr, [](void*) { std::abort(); }, nullptr);
        const auto report = [](cu2clStream_t, cu2clError_t status, void*) {
            std::fputs(cu2clGetErrorName(status), stderr);
        };
        cu2clStreamAddCallback(nullptr, report, nullptr, 0);
        cu2clDeviceSynchronize();
        set_fault_policy(nullptr);
        std::exit(0);
    };
    EXPECT_EXIT(program(), ExitedWithCode(1), "a kernel or a copy failed.*cudaErrorLaunchFailure");
}

/// Replaces floats on the device by the nearest ints.
void round_in_place(int* data, std::size_t count) {
    set_fault_policy(nullptr);
    Ints values = download(data, count);
    for (int& value : values) value = static_cast<int>(std::lround(std::bit_cast<float>(value)));
    EXPECT_OK(cu2clMemcpy(data, values.data(), count * sizeof(int), cu2clMemcpyHostToDevice));
}

float* upload_ones(std::size_t count) {
    return reinterpret_cast<float*>(upload(Ints(count, std::bit_cast<int>(1.0F))));
}

TEST_F(Faults, Fft) {
    // A prime length, for which VkFFT runs transforms of its own while it plans.
    constexpr int length = 17;
    auto* ones = reinterpret_cast<cu2clfftComplex*>(upload_ones(std::size_t{2} * length));
    const Codes codes{CU2CLFFT_ALLOC_FAILED, CU2CLFFT_ALLOC_FAILED, CU2CLFFT_ALLOC_FAILED};
    const auto matches = [&](const Fault& fault, int code) { return code == codes.of(fault); };
    cu2clfftHandle plan = 0;
    sweep([&] { must(cu2clfftPlan1d(&plan, length, CU2CLFFT_C2C, 1)), cu2clfftDestroy(plan); }, {}, matches);
    must(cu2clfftPlan1d(&plan, length, CU2CLFFT_C2C, 1));
    const auto transform = [&] {
        must(cu2clfftExecC2C(plan, ones, reinterpret_cast<cu2clfftComplex*>(out), CU2CLFFT_FORWARD));
        round_in_place(out, 4);
    };
    sweep(transform, {length, length, 0, 0}, matches);
    must(cu2clfftDestroy(plan));
}

TEST_F(Faults, Blas) {
    const float* ones = upload_ones(9);
    const float one = 1;
    const float zero = 0;
    auto* result = reinterpret_cast<float*>(out);
    cu2clblasHandle_t handle = nullptr;
    must(cu2clblasCreate(&handle));
    const Codes codes{CU2CLBLAS_STATUS_ALLOC_FAILED, CU2CLBLAS_STATUS_ALLOC_FAILED, CU2CLBLAS_STATUS_EXECUTION_FAILED};
    const auto matches = [&](const Fault& fault, int code) {
        return code == (fault.function == "clGetMemObjectInfo" ? codes.work : codes.of(fault));
    };
    const auto multiply = [&] {
        must(cu2clblasSgemv(handle, CU2CLBLAS_OP_N, 2, 3, &one, ones, 2, ones, 1, &zero, result, 1));
        round_in_place(out, 2);
    };
    sweep(multiply, {3, 3}, matches);
    const auto reduce = [&] {
        float sum = 0;
        must(cu2clblasSdot(handle, 9, ones, 1, ones, 1, &sum));
        EXPECT_EQ(sum, 9);
    };
    sweep(reduce, {}, matches);
    must(cu2clblasDestroy(handle));
}

TEST_F(Faults, RandomNumbersGoOnWhereTheyWere) {
    std::array<cu2clrandGenerator_t, 2> generators{};
    for (auto& generator : generators) must(cu2clrandCreateGenerator(&generator, CU2CLRAND_RNG_PSEUDO_XORWOW));
    const auto draw = [&](cu2clrandGenerator_t generator) {
        must(cu2clrandGenerate(generator, reinterpret_cast<unsigned*>(out), 4));
    };
    draw(generators[0]);
    const Ints undisturbed = download(out, 4);
    const Codes codes{CU2CLRAND_STATUS_ALLOCATION_FAILED, CU2CLRAND_STATUS_ALLOCATION_FAILED,
                      CU2CLRAND_STATUS_LAUNCH_FAILURE};
    const auto draw_first = [&] {
        draw(generators[1]);
        must(cu2clrandSetGeneratorOffset(generators[1], 0));
    };
    sweep(draw_first, undisturbed, [&](const Fault& fault, int code) { return code == codes.of(fault); });
    for (cu2clrandGenerator_t generator : generators) must(cu2clrandDestroyGenerator(generator));
}

}  // namespace
}  // namespace cu2cl::test
