// The runtime and the interop library each put handlers before the program's own.
#include <csignal>
#include <cstdlib>

#include "support.hpp"
#include "test_module.hpp"

namespace cu2cl::test {
namespace {

using interop::launch;
using Signals = InteropTest;

void add_at(int* /*data*/, int /*index*/) {}
void divide(int* /*data*/) {}

const TestModule kernels(
    {{"add_at", address(add_at), {pointer("int", "data"), value("int", "index")}, "data[index] += 100;"},
     {"divide", address(divide), {pointer("int", "data")}, "data[2] = data[0] / data[1]; data[0] = 5;"}});

/// Where there are guard pages, the kernel touches one.
void launch_and_check() {
    int* data = upload({1});
    launch(add_at, 1, 1)(data - 300000, 300000);
    if (download(data, 1) != Ints{101}) std::_Exit(1);
}

void store_to_nowhere() {
    int* volatile nowhere = nullptr;
    *static_cast<volatile int*>(nowhere) = 1;  // NOLINT(clang-analyzer-core.NullDereference)
}

void send_signal() { std::raise(SIGSEGV); }

void install_handler() {
    std::signal(SIGSEGV, [](int) { std::_Exit(7); });
}

TEST_F(Signals, TheProgramsFaultReachesItsHandlerWhicheverCameFirst) {
    const auto program = [](void (*first)(), void (*second)(), void (*fault)()) {
        first();
        second();
        launch_and_check();
        fault();
    };
    EXPECT_EXIT(program(install_handler, launch_and_check, store_to_nowhere), testing::ExitedWithCode(7), "");
    EXPECT_EXIT(program(launch_and_check, install_handler, store_to_nowhere), testing::ExitedWithCode(7), "");
    // A driver's compiler has a handler too, which swallows a signal that is sent. So the program's must be the later.
    EXPECT_EXIT(program(launch_and_check, install_handler, send_signal), testing::ExitedWithCode(7), "");
}

TEST_F(Signals, TheProgramsFaultEndsItIfItHasNoHandler) {
    const auto program = [] {
        std::signal(SIGSEGV, SIG_DFL);
        launch_and_check();
        store_to_nowhere();
    };
    EXPECT_EXIT(program(), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(Signals, AKernelGoesOnAfterADivisionByZeroAndTheProgramKeepsItsHandler) {
    const auto program = [] {
        launch_and_check();
        int* data = upload({1, 0, 0});
        launch(divide, 1, 1)(data);
        if (download(data, 1) != Ints{5}) std::_Exit(1);
        std::signal(SIGFPE, [](int) { std::_Exit(8); });
        launch_and_check();
        std::raise(SIGFPE);
    };
    EXPECT_EXIT(program(), testing::ExitedWithCode(8), "");
}

}  // namespace
}  // namespace cu2cl::test
