// cu2cl board: records a run on the emulator, and makes one FPGA image of the kernels that it has launched.
#include <cu2cl/internal/program.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "base/checksum.hpp"
#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/system/folder.hpp"
#include "base/system/foreground.hpp"
#include "base/system/temporary_folder.hpp"
#include "board/records.hpp"
#include "commands.hpp"

namespace cu2cl::cli {
namespace {

namespace fs = std::filesystem;
using format::Image;

constexpr const char* emulator = "fpga-emu";
constexpr const char* script_name = "compile.sh";

std::string script_for(const Image& image) {
    return fmt::format(R"sh(#!/bin/sh
# Usage: sh compile.sh BOARD [MORE OPTIONS OF AOC]
# The runtime loads only a binary of this name, so it never takes that of an earlier image.
set -e
board=${{1:?name the board, as aoc -list-boards does}}
shift
cd "$(dirname "$0")"
aoc -board="$board" "$@" {} -o {}
)sh",
                       format::image_source, image.board_binary());
}

/// The image that the folder has. Throws if a new one would overwrite anything else.
std::optional<Image> earlier_image(const BoardOptions& options) {
    const fs::path folder = options.output;
    if (system::exists(folder) && !system::is_folder(folder)) fail("{} is not a folder", options.output);
    const std::optional<std::string> description = system::read_file(folder / format::image_description);
    if (!description) {
        for (const char* name : {format::image_source, script_name, "report.txt", "report.html"}) {
            if (system::exists(folder / name))
                fail("{} was not written by cu2cl; move it away, or choose another folder", (folder / name).string());
        }
        if (options.adds) fail("{} has no image to add to", options.output);
        return std::nullopt;
    }
    Image image;
    try {
        image = format::parse_image(*description);
    } catch (const UsageError& error) {
        fail("{}: {}; move it away, or choose another folder", options.output, error.what());
    }
    const auto check_unedited = [&](const char* name, const std::string& sum) {
        const std::optional<std::string> text = system::read_file(folder / name);
        if (text && checksum(*text) != sum && !options.force)
            fail("{} was edited; --force overwrites it", (folder / name).string());
    };
    check_unedited(format::image_source, image.checksum);
    check_unedited(script_name, checksum(script_for(image)));
    return image;
}

void run_recorded(const BoardOptions& options, const fs::path& records) {
    system::set_environment(format::record_folder_variable, records);
    system::set_environment(format::record_translator_variable,
                            system::exists(translator_program()) ? translator_program() : "");
    system::set_environment(format::record_unfused_variable, options.fuses ? "" : "1");
    system::set_environment_default("CU2CL_DEVICE", emulator);
    for (const char* variable : {"CU2CL_BINARIES", "CU2CL_EXPORT", "CU2CL_OFFLINE", "CU2CL_VERIFY", "CU2CL_CAPTURE"})
        system::set_environment(variable, "");
    const std::vector<std::string> replay{system::own_program(), "replay", options.capture, "--device", emulator};
    const int status = system::run_program(options.capture.empty() ? options.command : replay).exit_status;
    system::set_environment(format::record_folder_variable, "");
    if (status != 0)
        fail("{} ended with status {}, so no image was made",
             options.capture.empty() ? options.command[0] : "the replay", status);
}

/// Returns its frames.
std::uint64_t add_run(Image& image, const BoardOptions& options) {
    const system::TemporaryFolder records;
    run_recorded(options, records.path());
    Image run;
    const system::Folder folder = system::Folder::open(records.path());
    for (const std::string& name : folder.names())
        board::add_record(run, format::parse_image(folder.file(name).whole_text()));
    if (run.programs.empty()) {
        fail(
            "the run launched no kernel on {}, or did not end through exit(); is it a port, and do CU2CL_DEVICE and "
            "CU2CL_ROUTE send kernels there?",
            emulator);
    }
    board::add_record(image, run);
    return options.frames != 0 ? options.frames : board::likely_frames(run);
}

void warn_of_other_forms(const Image& image) {
    for (const format::ImageKernel& kernel : image.kernels) {
        const std::string& manifest = image.find_program(kernel.program)->manifest;
        if (!kernel.info || format::parse_manifest(manifest).target == "intel-fpga") continue;
        fmt::print(stderr,
                   "cu2cl: warning: the image has {} from {}, which is not made for hardware; port it with --target "
                   "intel-fpga, and see the notes of the run\n",
                   kernel.info->name, kernel.origin);
    }
}

/// The emulator has them, so a rehearsal would pass.
void warn_of_wide_atomics(const Image& image) {
    for (const format::ImageKernel& kernel : image.kernels) {
        if (!kernel.info || kernel.info->loop_axes != 0 || !kernel.info->needs.contains(format::Need::int64_atomics))
            continue;
        fmt::print(stderr, "cu2cl: warning: a board will refuse {}, whose 64-bit atomics need a single work-item\n",
                   kernel.info->name);
    }
}

void print_summary(const Image& image, const fs::path& folder) {
    std::map<std::string, std::uint64_t> launches;
    for (const format::ImageKernel& kernel : image.kernels) launches[kernel.entry] += kernel.launches;
    fmt::print("{} has {}:\n", (folder / format::image_source).string(), counted(launches.size(), "kernel"));
    for (const format::ImageKernel& kernel : image.kernels) {
        const auto entry = launches.extract(kernel.entry);
        if (!entry) continue;
        std::string notes;
        for (const auto& [index, use] : kernel.seen.links) {
            notes += fmt::format("; hands on {}, and {} it",
                                 kernel.info.value_or(format::KernelInfo{}).arguments.at(index).name,
                                 kernel.fit.streams.contains(index) ? "never stores" : "then stores");
        }
        fmt::print("  {}: {}{}\n", kernel.entry, counted(entry.mapped(), "launch", "launches"), notes);
    }
    fmt::print("For a board: sh {} BOARD\n", (folder / script_name).string());
    fmt::print("To rehearse: CU2CL_DEVICE={0} CU2CL_OFFLINE={0} CU2CL_BINARIES={1} PROGRAM\n", emulator,
               folder.string());
}

}  // namespace

int board_command(const BoardOptions& options) {
    if (options.command.empty() == options.capture.empty()) fail("give either a program after --, or --capture");
    system::catch_interruptions();
    const fs::path folder = options.output;
    const std::optional<Image> earlier = earlier_image(options);
    Image image = earlier && options.adds ? *earlier : Image{};
    const std::uint64_t frames = add_run(image, options);
    image.frames = frames + (options.adds ? image.frames : 0);
    image.has_stated_frames = options.frames != 0 && (!options.adds || image.has_stated_frames);

    const std::string source = board::make_image(image, {options.constants, options.streams, options.widened});
    const std::string binary =
        runtime::build_binary(runtime::open_device(emulator), source, board::build_options(image), "the image");
    image.binary_checksum = checksum(binary);
    const std::string description = format::image_text(image);
    system::Folder::create(folder);
    system::write_files({{folder / format::image_source, source},
                         {folder / format::image_description, description},
                         {folder / image.emulator_binary(), binary},
                         {folder / script_name, script_for(image)}});
    if (earlier && earlier->checksum != image.checksum) fs::remove(folder / earlier->emulator_binary());

    image = format::parse_image(description);
    warn_of_other_forms(image);
    warn_of_wide_atomics(image);
    print_summary(image, folder);
    if (!system::exists(translator_program())) return exit_success;
    std::fflush(stdout);
    if (system::run_program({translator_program(), "--hardware-report", folder}).exit_status != 0) return exit_failure;
    fmt::print("The hardware report: {0}.txt, {0}.html\n", (folder / "report").string());
    return exit_success;
}

}  // namespace cu2cl::cli
