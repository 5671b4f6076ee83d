#include "board/records.hpp"

#include <algorithm>

#include "base/checksum.hpp"
#include "base/text.hpp"
#include "board/link.hpp"

namespace cu2cl::board {
namespace {

using format::Image;
using format::ImageKernel;
using format::ImageProgram;

constexpr const char* heading = R"(// One FPGA image, made by cu2cl board from the kernels that a run has launched.
// To change a kernel, edit its port and run cu2cl board again.
)";

void add_launches(ImageKernel& kernel, const ImageKernel& more) {
    kernel.launches += more.launches;
    kernel.is_counted = kernel.is_counted && more.is_counted;
    kernel.bytes_read += more.bytes_read;
    kernel.bytes_written += more.bytes_written;
    format::SeenLaunches& seen = kernel.seen;
    seen.blocks.insert(more.seen.blocks.begin(), more.seen.blocks.end());
    seen.shared_bytes = std::max(seen.shared_bytes, more.seen.shared_bytes);
    for (const auto& [index, values] : more.seen.values) seen.values[index].insert(values.begin(), values.end());
    for (const auto& [index, use] : more.seen.links) {
        seen.links[index].bytes += use.bytes;
        seen.links[index].is_needed = seen.links[index].is_needed || use.is_needed;
    }
}

std::uint64_t streamed_bytes(const ImageKernel& kernel) {
    std::uint64_t bytes = 0;
    for (const auto& [index, use] : kernel.seen.links) bytes += kernel.fit.streams.contains(index) ? use.bytes : 0;
    return kernel.is_counted ? bytes : 0;
}

std::string source_with_definitions(const ImageProgram& program) {
    std::string text;
    for (const std::string& option : options_of(program)) {
        if (!option.starts_with("-D")) continue;
        const std::size_t sign = std::min(option.find('='), option.size());
        text += "#define " + option.substr(2, sign - 2) + " " + (sign < option.size() ? option.substr(sign + 1) : "1") +
                '\n';
    }
    return text + program.source;
}

/// Nobody has seen which of them the application launches.
void add_foreign_kernels(Image& image, const ImageProgram& program, const Source& source) {
    for (const Item& item : source.items) {
        if (item.kind != Item::Kind::kernel || item.is_autorun()) continue;
        for (const std::string& name : item.names) {
            if (image.find_kernel(program.id, name) != nullptr) continue;
            ImageKernel& kernel = image.kernels.emplace_back();
            kernel.program = program.id;
            kernel.name = name;
            kernel.origin = program.label;
        }
    }
}

}  // namespace

std::vector<std::string> options_of(const ImageProgram& program) {
    return split_list(replace_all(replace_all(program.options, "-D ", "-D"), "-I ", "-I"), " \t\r\n");
}

void add_record(Image& image, const Image& record) {
    for (const ImageProgram& program : record.programs) {
        if (image.find_program(program.id) == nullptr) image.programs.push_back(program);
    }
    for (const ImageKernel& kernel : record.kernels) {
        const auto known = std::ranges::find_if(image.kernels, [&](const ImageKernel& other) {
            return other.program == kernel.program && other.name == kernel.name;
        });
        known != image.kernels.end() ? add_launches(*known, kernel) : image.kernels.push_back(kernel);
    }
}

std::uint64_t likely_frames(const Image& image) {
    std::map<std::uint64_t, int> kernels_by_launches;
    for (const ImageKernel& kernel : image.kernels) {
        if (kernel.launches > 1) ++kernels_by_launches[kernel.launches];
    }
    const auto commonest =
        std::ranges::max_element(kernels_by_launches, {}, [](const auto& entry) { return entry.second; });
    return commonest != kernels_by_launches.end() ? commonest->first : 1;
}

std::string make_image(Image& image, Wishes wishes) {
    // The user's kernels first.
    std::ranges::stable_partition(image.programs,
                                  [](const ImageProgram& program) { return !program.manifest.empty(); });
    Specialiser specialiser(std::move(wishes));
    std::vector<Unit> units;
    for (const ImageProgram& program : image.programs) {
        Unit unit{program.label, Source(source_with_definitions(program), program.label), {}, program.keeps_names};
        if (program.is_foreign) add_foreign_kernels(image, program, unit.source);
        for (ImageKernel& kernel : image.kernels) {
            if (kernel.program != program.id) continue;
            unit.kernels.insert(kernel.name);
            kernel.bytes_written += streamed_bytes(kernel);
            kernel.fit = specialiser.specialise(unit.source, kernel);
            kernel.bytes_written -= streamed_bytes(kernel);
        }
        units.push_back(std::move(unit));
    }
    specialiser.check_wishes();
    const Linked linked = link(units);
    for (ImageKernel& kernel : image.kernels)
        kernel.entry = linked.kernels.at(image.find_program(kernel.program) - image.programs.data()).at(kernel.name);
    std::string text = heading + linked.text;
    image.checksum = checksum(text);
    return text;
}

std::string build_options(const Image& image) {
    std::vector<std::string> all;
    for (const ImageProgram& program : image.programs) {
        for (const std::string& option : options_of(program)) {
            if (!option.starts_with("-D") && std::ranges::count(all, option) == 0) all.push_back(option);
        }
    }
    // What one program allows, such as fast maths, would change the others.
    std::erase_if(all, [&](const std::string& option) {
        const auto has_it = [&](const ImageProgram& program) {
            return std::ranges::count(options_of(program), option) > 0;
        };
        const bool is_safe = option.starts_with("-I") || option == "-w" || option == "-cl-opt-disable" ||
                             option == "-cl-fp32-correctly-rounded-divide-sqrt";
        return !is_safe && !std::ranges::all_of(image.programs, has_it);
    });
    return join(all, " ");
}

}  // namespace cu2cl::board
