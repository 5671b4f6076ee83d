// The command line of cu2cl. This is the only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>

#include "commands.hpp"
#include "compare.hpp"

namespace cu2cl::cli {
namespace {

void add_verdict_options(CLI::App& command, VerdictOptions& options) {
    const std::string bounds = "Tolerances (a value passes if it meets any; the default for float is --peak 1e-5)";
    command.add_option("--abs", options.tolerance.absolute, "Largest difference")->group(bounds);
    command.add_option("--rel", options.tolerance.relative, "As a fraction of the reference value")->group(bounds);
    command.add_option("--ulp", options.tolerance.ulp, "In units in the last place")
        ->check(CLI::NonNegativeNumber.description(""))
        ->group(bounds);
    command.add_option("--peak", options.tolerance.peak, "As a fraction of the frame's largest magnitude")
        ->group(bounds);
    command.add_option("--shape", options.shape, "Of a raw file, or of a buffer in the report; rows first: 480,640");
    command.add_flag("--json", options.json, "Print the result as JSON");
    command.add_option("--report", options.report, "Write DIR/index.html")->type_name("DIR");
}

void add_compare(CLI::App& app, int& status) {
    const auto options = std::make_shared<CompareOptions>();
    CLI::App* command = app.add_subcommand("compare", "Compare two frames, folders of frames, or captures");
    command->add_option("reference", options->reference, ".npy, PGM, PPM, PFM, PNG or raw file; folder; capture")
        ->required();
    command->add_option("port", options->port, "What should equal it")->required();
    command->add_option("--dtype", options->dtype, "Type of a raw file, as NumPy names it: float32, complex64, '>u2'");
    add_verdict_options(*command, options->verdict);
    command->footer(
        "Exit status: 0 same, 1 different, 2 unreadable.\n"
        "Example: cu2cl compare cuda-frames/ opencl-frames/ --peak 1e-4 --report report/");
    command->callback([options, &status] { status = compare(*options); });
}

void add_replay(CLI::App& app, int& status) {
    const auto options = std::make_shared<ReplayOptions>();
    verify::ReplayRequest& request = options->request;
    CLI::App* command = app.add_subcommand("replay", "Run captured launches on a device, and compare the results");
    command->add_option("capture", request.capture, "A folder made with CU2CL_CAPTURE; its kernels are run as code")
        ->required();
    command->add_option("--device", request.device, "gpu, cpu, fpga-emu, dsp, oclgrind, an index, or part of a name");
    command->add_option("--source", request.sources, "Use this .cl file for the kernels that it defines")
        ->type_name("FILE")
        ->allow_extra_args(false);
    command->add_option("--kernels", request.kernels, "Only these kernels: kthLaw,pad");
    command->add_option("--frames", request.frames, "Only these frames: 0-3,10");
    add_verdict_options(*command, options->verdict);
    command->footer(
        "Exit status: 0 same, 1 different, 2 unreadable.\n"
        "Example: cu2cl replay capture/ --device fpga-emu --source tuned.cl --kernels kthLaw");
    command->callback([options, &status] { status = replay(*options); });
}

int dispatch(int argc, char** argv) {
    CLI::App app("Moves a CUDA program to OpenCL, one kernel at a time.", "cu2cl");
    int status = exit_success;
    add_compare(app, status);
    add_replay(app, status);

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
