#include "format/image.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/numbers.hpp"

namespace cu2cl::format {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageProgram, id, label, source, options, manifest, keeps_names, is_foreign, stages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkUse, bytes, is_needed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SeenLaunches, blocks, shared_bytes, values, links)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageFit, block, threads, shared_bytes, constants, streams)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageKernel, program, name, entry, launches, is_counted, bytes_read, bytes_written,
                                   seen, fit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Image, frames, has_stated_frames, checksum, binary_checksum, programs, kernels)

namespace {

constexpr int newest_format = 1;

[[noreturn]] void reject(const std::string& cause) {
    throw UsageError(std::string(image_description) + " is damaged: " + cause);
}

void describe(ImageKernel& kernel, const ImageProgram& program, const Manifest& manifest) {
    kernel.origin = program.label;
    const auto info = std::ranges::find(manifest.kernels, kernel.name, &KernelInfo::entry);
    if (info != manifest.kernels.end()) kernel.info = *info;
    const auto is_in_range = [&](const auto& by_argument) {
        return by_argument.empty() || (kernel.info && by_argument.rbegin()->first < kernel.info->arguments.size());
    };
    if (!is_in_range(kernel.seen.values) || !is_in_range(kernel.seen.links) || !is_in_range(kernel.fit.constants) ||
        !is_in_range(kernel.fit.streams)) {
        reject("it names an argument that " + kernel.name + " does not have");
    }
}

}  // namespace

const ImageProgram* Image::find_program(std::string_view id) const {
    const auto found = std::ranges::find(programs, id, &ImageProgram::id);
    return found != programs.end() ? &*found : nullptr;
}

const ImageKernel* Image::find_kernel(std::string_view program, std::string_view name) const {
    const auto found = std::ranges::find_if(
        kernels, [&](const ImageKernel& kernel) { return kernel.program == program && kernel.name == name; });
    return found != kernels.end() ? &*found : nullptr;
}

std::size_t scalar_size(std::string_view type) {
    if (type == "bool") return 1;
    const bool is_number = type.starts_with('i') || type.starts_with('u') || type.starts_with('f');
    return is_number ? static_cast<std::size_t>(parse_count(type.substr(1)).value_or(0) / 8) : 0;
}

Image parse_image(std::string_view json) try {
    const Json all = Json::parse(json);
    if (all.at("format") != newest_format) throw UsageError("the image was made by a later version of cu2cl");
    auto image = all.get<Image>();
    if (image.frames == 0) reject("it has no frames");
    if (image.checksum.find_first_not_of("0123456789abcdef") != std::string::npos) reject("its checksum is no number");
    for (const ImageProgram& program : image.programs) {
        const Manifest manifest = program.manifest.empty() ? Manifest() : parse_manifest(program.manifest);
        for (ImageKernel& kernel : image.kernels) {
            if (kernel.program == program.id) describe(kernel, program, manifest);
        }
    }
    for (const ImageKernel& kernel : image.kernels) {
        if (image.find_program(kernel.program) == nullptr) reject(kernel.name + " is of no program");
    }
    return image;
} catch (const Json::exception& error) {
    reject(error.what());
}

std::string image_text(const Image& image) {
    Json all = image;
    all["format"] = newest_format;
    return all.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cu2cl::format
