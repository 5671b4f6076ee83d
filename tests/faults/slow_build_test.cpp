// A build that takes long says so on a terminal, and nowhere else.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/system/descriptor.hpp"
#include "driver_layer.hpp"
#include "support.hpp"

namespace cu2cl::test {
namespace {

using SlowBuild = ProcessTest;
using testing::ExitedWithCode;

void launch_after_a_slow_build() {
    install_layer();
    set_fault_policy([](std::string_view function) {
        if (function == "clBuildProgram") std::this_thread::sleep_for(std::chrono::milliseconds(2500));
        return CL_SUCCESS;
    });
    launch(append, 1, 1)(upload({1}), 2);
    cu2clDeviceSynchronize();
}

/// Repeats on standard error what the launch has written to a terminal.
void launch_on_a_terminal() {
    const system::Descriptor screen(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK));
    unlockpt(screen.number());
    const system::Descriptor terminal(open(ptsname(screen.number()), O_WRONLY | O_NOCTTY));
    const system::Descriptor original(dup(STDERR_FILENO));
    dup2(terminal.number(), STDERR_FILENO);
    launch_after_a_slow_build();
    dup2(original.number(), STDERR_FILENO);
    std::array<char, 1000> text{};
    if (read(screen.number(), text.data(), text.size() - 1) > 0) std::fputs(text.data(), stderr);
}

TEST_F(SlowBuild, SaysSoOnATerminal) {
    EXPECT_EXIT((launch_on_a_terminal(), std::exit(0)), ExitedWithCode(0), "^cu2cl: still building the portable form");
}

TEST_F(SlowBuild, LeavesALogFileAlone) {
    EXPECT_EXIT((launch_after_a_slow_build(), std::exit(0)), ExitedWithCode(0), "^$");
}

}  // namespace
}  // namespace cu2cl::test
