// Fails each OpenCL call of a routed launch and of a SharedBuffer in turn.
#include <cu2cl/internal/drivers.hpp>

#include <cstdlib>

#include "driver_layer.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using interop::launch;
using Faults = InteropTest;

/// The checks run in a child process, which has the layer from its start.
void require(bool condition, const char* what, const Fault& fault) {
    if (condition) return;
    std::fprintf(stderr, "not true after %s in %s: %s\n", fault.status_name().c_str(), fault.function.c_str(), what);
    std::_Exit(3);
}
#define REQUIRE(condition) require(condition, #condition, fault)

int fail_routed_launches() {
    int* from = upload({0, 0});
    int* to = upload({0, 0});
    Ints input{0, 0};
    return fail_each_call([&] { launch(increment, 1, 2)(to, from); },
                          [&](const Fault& fault) {
                              const cudaError_t error = cudaGetLastError();
                              const Ints result = download(to, 2);
                              REQUIRE(download(from, 2) == input);
                              REQUIRE(result == (error == cudaSuccess ? Ints(2, input[0] + 1) : Ints{0, 0}));
                              REQUIRE(fault || error == cudaSuccess);
                              REQUIRE(fault.status != CL_OUT_OF_HOST_MEMORY || error == cudaSuccess ||
                                      error == cudaErrorMemoryAllocation);
                              REQUIRE(interop::counters().bytes_in_use == 0);
                              // New values, which a copy that was left on the device would not have.
                              input = Ints(2, input[0] + 5);
                              cudaMemcpy(from, input.data(), 2 * sizeof(int), cudaMemcpyHostToDevice);
                              cudaMemsetAsync(to, 0, 2 * sizeof(int), nullptr);
                          });
}

int fail_views() {
    interop::SharedBuffer buffer(sizeof(int));
    int value = *buffer.host<int>() = 1;
    std::string message;
    const auto views = [&] {
        message.clear();
        try {
            buffer.opencl();
            buffer.cuda();
            buffer.opencl();
            buffer.host();
        } catch (const interop::Error& error) {
            message = error.code() == cudaErrorMemoryAllocation ? error.what() : "another code";
        }
    };
    return fail_each_call(views, [&](const Fault& fault) {
        REQUIRE(fault ? message.ends_with(" failed with " + fault.status_name()) : message.empty());
        REQUIRE(*buffer.host<int>() == value);
        *buffer.host<int>() = ++value;
    });
}

TEST_F(Faults, LeaveCudasMemoryAsItWasAndNothingStale) {
    const auto program = [] {
        install_layer();
        interop::open_queue();
        if (way_of_running() == Way::rehearsed) {
            install_layer(runtime::find_device("cpu").platform);
            interop::open_queue("cpu");
        }
        const int faults = fail_routed_launches() + fail_views();
        interop::release_idle_staging();
        const Fault fault;
        REQUIRE(faults > 30 && driver_handles() == static_cast<long>(interop::counters().live_handles));
        // A fault in a destructor has rightly set the status to 1.
        std::_Exit(0);
    };
    EXPECT_EXIT(program(), testing::ExitedWithCode(0), "error: .* failed with CL_OUT_OF_RESOURCES");
}

}  // namespace
}  // namespace cu2cl::test
