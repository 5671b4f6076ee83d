#include "core/build/image.hpp"

#include <cu2cl/internal/messages.hpp>

#include <algorithm>

#include "base/checksum.hpp"
#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "core/build/offline.hpp"
#include "core/build/programs.hpp"

namespace cu2cl::runtime {
namespace {

[[noreturn]] void reject(const std::string& cause) { throw PortError(cu2clErrorInvalidKernelImage, cause); }

/// Whether or not it was edited.
std::string form_in(const std::string& label) { return replace_all(label, "the edited ", "the "); }

}  // namespace

LoadedImage::LoadedImage(std::filesystem::path folder) : folder_(std::move(folder)) {
    try {
        description_ = format::parse_image(read_offline_file(folder_ / format::image_description).value_or(""));
    } catch (const UsageError& error) {
        reject(label() + " cannot be read: " + error.what());
    }
}

const LoadedImage* LoadedImage::of(const Device& device) {
    if (!device.is_fpga()) return nullptr;
    static const LoadedImage* const image = [] {
        const std::filesystem::path folder = system::environment("CU2CL_BINARIES");
        const bool is_there = !folder.empty() && !is_exporting() && system::exists(folder / format::image_description);
        return is_there ? new LoadedImage(folder) : nullptr;
    }();
    return image;
}

std::string LoadedImage::binary_for(const Device& device) const {
    const std::filesystem::path own = folder_ / description_.emulator_binary();
    if (device.found.kind != "fpga-emu") {
        std::optional<std::string> bytes = read_offline_file(folder_ / description_.board_binary());
        if (!bytes || bytes->empty())
            reject(label() + " has no " + description_.board_binary() + " for " + device.label() +
                   "; compile.sh there makes it");
        return std::move(*bytes);
    }
    std::optional<std::string> bytes = read_offline_file(own);
    // Some drivers abort on a truncated binary.
    if (!bytes || checksum(*bytes) != description_.binary_checksum)
        reject(own.string() + " is missing or damaged; run cu2cl board again");
    const std::optional<std::string> source = read_offline_file(folder_ / format::image_source);
    if (source && checksum(*source) != description_.checksum) {
        reject((folder_ / format::image_source).string() +
               " was edited, and the emulator's binary does not have that; edit the port's .intel-fpga.cl, and run "
               "cu2cl board again");
    }
    return std::move(*bytes);
}

cl_program LoadedImage::program(Device& device) const {
    if (!device.image) {
        device.image = load_binary(device, binary_for(device), "");
        if (!device.image) reject(device.label() + " does not accept " + label());
        if (logging(Topic::builds)) print_message("loaded " + label() + " for " + device.label());
    }
    return device.image.get();
}

std::string LoadedImage::advice() const {
    return "to widen it, add this run: cu2cl board --add -o " + folder_.string() + " -- PROGRAM ARGUMENTS";
}

void LoadedImage::refuse_absent(const std::string& what, const std::string& program_id,
                                const std::string& program_label) const {
    const bool has_other_version =
        description_.find_program(program_id) == nullptr &&
        std::ranges::any_of(description_.programs, [&](const format::ImageProgram& other) {
            return !other.manifest.empty() && other.stages.empty() && form_in(other.label) == form_in(program_label);
        });
    throw PortError(
        cu2clErrorNoKernelImageForDevice,
        what + " is not in " + label() +
            (has_other_version ? ", which was made from another version of " + program_label + "; run cu2cl board again"
                               : "; " + advice()));
}

}  // namespace cu2cl::runtime
