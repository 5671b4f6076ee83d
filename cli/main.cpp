// The command line of cu2cl. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>

#include "commands.hpp"

namespace cu2cl::cli {
namespace {

int dispatch(int argc, char** argv) {
    CLI::App app("Moves a CUDA program to OpenCL, one kernel at a time.", "cu2cl");
    int status = exit_success;

    bool devices_as_json = false;
    CLI::App* devices = app.add_subcommand("devices", "List the OpenCL devices that a ported program can use");
    devices->add_flag("--json", devices_as_json, "Print JSON");
    devices->footer("Example:\n  cu2cl devices --json");
    devices->callback([&] { status = devices_command(devices_as_json); });

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_success : exit_usage;
    }
    return status;
}

}  // namespace
}  // namespace cu2cl::cli

int main(int argc, char** argv) {
    try {
        return cu2cl::cli::dispatch(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "cu2cl: error: %s\n", error.what());
        return cu2cl::cli::exit_usage;
    }
}
