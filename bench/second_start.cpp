// Usage: second_start SAMPLE [--json]
// The time from the start of the ported sample to its first frame, once its kernels are cached, against that of a
// program that only opens the device. The device is that of CU2CL_DEVICE.
#include <cu2cl/runtime.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "figures.hpp"
#include "timing.hpp"

namespace {

using cu2cl::bench::median;

constexpr int runs = 11;

/// Until the program's first output.
double milliseconds_to_start(std::vector<const char*> command) {
    command.push_back(nullptr);
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    bool spoke = false;
    const double time = cu2cl::bench::microseconds_of([&] {
        posix_spawn(&child, command[0], &actions, nullptr, const_cast<char* const*>(command.data()), environ);
        close(ends[1]);
        char first = 0;
        spoke = read(ends[0], &first, 1) == 1;
    });
    int status = 1;
    if (child != 0) waitpid(child, &status, 0);
    close(ends[0]);
    posix_spawn_file_actions_destroy(&actions);
    if (!spoke || status != 0) throw std::runtime_error(std::string(command[0]) + " failed");
    return time / 1000;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw std::runtime_error("usage: second_start SAMPLE [--json]");
    if (std::string_view(argv[1]) == "--only-open") {
        return cu2clSetDevice(0) == cu2clSuccess && std::puts("open") >= 0 && std::fflush(stdout) == 0 ? 0 : 1;
    }
    const std::vector<const char*> sample{argv[1], "--frames", "1"};
    milliseconds_to_start(sample);
    std::vector<double> ours;
    std::vector<double> bare;
    for (int run = 0; run < runs; ++run) {
        ours.push_back(milliseconds_to_start(sample));
        bare.push_back(milliseconds_to_start({"/proc/self/exe", "--only-open"}));
    }
    cu2cl::bench::print_figures({{"second start of the sample, to its first frame", median(ours), median(bare), "ms"}},
                                argc, argv);
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
