#include "hardware/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/numbers.hpp"
#include "base/system/files.hpp"
#include "base/text.hpp"
#include "format/image.hpp"
#include "hardware/document.hpp"
#include "hardware/image_text.hpp"

namespace cu2cl::hardware {
namespace {

using frontend::Dependence;
using frontend::KernelHardware;
using frontend::OnChipMemory;
using Counts = std::map<std::string, std::uint64_t>;

/// What the recorded runs say of one __kernel, which may serve several programs.
struct Recorded {
    std::uint64_t launches = 0;
    std::uint64_t bytes_read = 0;
    std::uint64_t bytes_written = 0;
    bool is_counted = true;
    std::string origin;
    Origins origins;

    void add_traffic(const Recorded& more) {
        launches += more.launches;
        bytes_read += more.bytes_read;
        bytes_written += more.bytes_written;
        is_counted = is_counted && more.is_counted;
    }
};

std::uint64_t bits_in(const std::vector<OnChipMemory>& memories) {
    std::uint64_t bits = 0;
    for (const OnChipMemory& memory : memories) bits += memory.bits;
    return bits;
}

std::string listed(const Counts& counts) {
    std::vector<std::string> parts;
    for (const auto& [name, count] : counts) parts.push_back(grouped(count) + " " + name);
    return join(parts, ", ");
}

std::string listed(const CudaLines& lines) {
    std::string text, last_file;
    for (const auto& [file, line] : lines) {
        text += fmt::format("{}{}{}", text.empty() ? "" : ", ", file != last_file ? file + ":" : "", line);
        last_file = file;
    }
    return text.empty() ? "-" : text;
}

Table table_of(const std::map<std::string, Counts>& operators) {
    Table table{{"Type", "Operators"}, {}};
    for (const auto& [type, counts] : operators) table.rows.push_back({type, listed(counts)});
    return table;
}

Table table_of(const std::vector<OnChipMemory>& memories) {
    static constexpr std::array kinds{"local",   "local argument", "local argument without local_mem_size",
                                      "private", "constant table", "channel"};
    Table table{{"Name", "Kind", ">Line", ">Bits"}, {}};
    for (const auto& [kind, name, line, bits] : memories)
        table.rows.push_back(
            {name, kinds.at(static_cast<std::size_t>(kind)), line != 0 ? std::to_string(line) : "-", grouped(bits)});
    return table;
}

Section part(std::string heading, Table table) {
    std::vector<std::string> sentences(table.rows.empty() ? 1 : 0, "None.");
    return {3, std::move(heading), std::move(sentences), std::move(table)};
}

std::string nature_of(const Dependence& dependence) {
    if (!dependence.is_in_memory)
        return "register" + (dependence.operators.empty() ? "" : ", through " + listed(dependence.operators));
    return dependence.distance ? "memory, after " + counted(*dependence.distance, "round") : "memory, not disproved";
}

class Reporter {
public:
    Reporter(const format::Image& image, frontend::ImageHardware hardware, std::string source)
        : image_(image), hardware_(std::move(hardware)), text_(std::move(source)) {
        for (const format::ImageKernel& kernel : image.kernels) {
            Recorded& recorded = recorded_[kernel.entry];
            recorded.add_traffic({kernel.launches, kernel.bytes_read, kernel.bytes_written, kernel.is_counted, {}, {}});
            if (!kernel.info || !recorded.origin.empty()) continue;
            recorded.origin = fmt::format("{}, {}:{}", kernel.info->cuda_name, kernel.info->file, kernel.info->line);
            recorded.origins = kernel.info->origins;
        }
    }

    Document document() const {
        Document all{summary()};
        std::map<std::string, Counts> operators;
        for (const KernelHardware& kernel : hardware_.kernels) {
            for (const auto& [type, counts] : kernel.operators) {
                for (const auto& [name, count] : counts) operators[type][name] += count;
            }
        }
        all.push_back(part("Operators of all kernels", table_of(operators)));
        if (!hardware_.channels.empty()) all.push_back(part("Channels", table_of(hardware_.channels)));
        for (const KernelHardware& kernel : hardware_.kernels) {
            all.push_back({2, kernel.name, {description_of(kernel)}, {}});
            all.push_back(part("On-chip memory", table_of(kernel.memories)));
            all.push_back(part("Operators", table_of(kernel.operators)));
            all.push_back(part("Loop-carried dependences", dependences_of(kernel)));
        }
        return all;
    }

private:
    /// One that the user has added has no record.
    Recorded recorded_for(const KernelHardware& kernel) const {
        const auto found = recorded_.find(kernel.name);
        return found != recorded_.end() ? found->second : Recorded{0, 0, 0, kernel.is_autorun, {}, {}};
    }

    std::string a_frame(std::uint64_t total) const {
        const std::uint64_t tenths = (total % image_.frames * 10 + image_.frames / 2) / image_.frames;
        const std::string whole = grouped(total / image_.frames + tenths / 10);
        return total % image_.frames == 0 ? whole : fmt::format("{}.{}", whole, tenths % 10);
    }

    Row summary_row(const std::string& name, std::uint64_t bits, const Recorded& recorded,
                    std::size_t dependences) const {
        const auto bytes = [&](std::uint64_t total) { return recorded.is_counted ? a_frame(total) : "not counted"; };
        return {name,
                grouped(bits),
                recorded.launches != 0 ? a_frame(recorded.launches) : "-",
                bytes(recorded.bytes_read),
                bytes(recorded.bytes_written),
                grouped(dependences)};
    }

    Section summary() const {
        Section section{
            1,
            "Hardware report",
            {"Everything here is counted, and nothing is estimated. No compiler for FPGAs has seen this image.",
             fmt::format("Memory, operators and dependences are those of {} as it stands, and lines are its lines.",
                         format::image_source),
             fmt::format(
                 "Launches and DDR bytes are for one frame of the {} that {} recorded{}; edits do not change them.",
                 grouped(image_.frames), image_.frames == 1 ? "was" : "were",
                 image_.has_stated_frames ? "" : " (by the commonest number of launches)")},
            {{"Kernel", ">On-chip bits", ">Launches", ">DDR bytes read", ">DDR bytes written",
              ">Dependences of inner loops"},
             {}}};
        Recorded total;
        std::uint64_t bits = bits_in(hardware_.channels);
        std::size_t dependences = 0;
        for (const KernelHardware& kernel : hardware_.kernels) {
            const Recorded recorded = recorded_for(kernel);
            const auto inner =
                static_cast<std::size_t>(std::ranges::count(kernel.dependences, true, &Dependence::is_innermost));
            section.table.rows.push_back(summary_row(kernel.name, bits_in(kernel.memories), recorded, inner));
            total.add_traffic(recorded);
            bits += bits_in(kernel.memories);
            dependences += inner;
        }
        if (!hardware_.channels.empty())
            section.table.rows.push_back({"(channels)", grouped(bits_in(hardware_.channels))});
        if (!std::exchange(total.is_counted, true))
            section.sentences.emplace_back("The total leaves out what is not counted.");
        section.table.rows.push_back(summary_row("Total", bits, total, dependences));
        return section;
    }

    std::string description_of(const KernelHardware& kernel) const {
        std::string text = kernel.is_autorun            ? "An autorun kernel"
                           : kernel.is_single_work_item ? "A single work-item"
                                                        : "An NDRange";
        if (kernel.vector_width > 1) text += fmt::format(", {} work-items wide", kernel.vector_width);
        if (kernel.compute_units > 1) text += fmt::format(", in {} compute units", kernel.compute_units);
        const std::string origin = recorded_for(kernel).origin;
        return fmt::format("{}, at line {}.{}", text, kernel.first_line, origin.empty() ? "" : " From " + origin + ".");
    }

    Table dependences_of(const KernelHardware& kernel) const {
        const Origins origins = recorded_for(kernel).origins;
        Table table{{"Loop", ">Line", "Level", "Variable", "Written at", "In CUDA", "Carried in"}, {}};
        for (const Dependence& dependence : kernel.dependences) {
            CudaLines lines, own_lines;
            for (const frontend::CallTrace& writer : dependence.writers) {
                lines.merge(text_.cuda_lines(writer, kernel, origins));
                if (!writer.empty()) own_lines.emplace("", writer[0].line);
            }
            if (lines.empty()) lines = text_.assignments(dependence, kernel, origins);
            const frontend::TextPlace loop = dependence.loop.empty() ? frontend::TextPlace() : dependence.loop[0];
            const std::string ivdep = dependence.is_in_memory ? text_.ivdep_above(loop.line, dependence.variable) : "";
            table.rows.push_back({text_.loop_at(loop), loop.line != 0 ? std::to_string(loop.line) : "-",
                                  dependence.is_innermost ? "inner" : "outer", dependence.variable, listed(own_lines),
                                  listed(lines), nature_of(dependence) + (ivdep.empty() ? "" : "; under " + ivdep)});
        }
        return table;
    }

    const format::Image& image_;
    frontend::ImageHardware hardware_;
    ImageText text_;
    std::map<std::string, Recorded> recorded_;
};

std::string text_of(const std::filesystem::path& file) {
    std::optional<std::string> text = system::read_file(file);
    if (!text) throw UsageError(fmt::format("there is no '{}'; cu2cl board writes it", file.string()));
    return *std::move(text);
}

}  // namespace

void write_report(const std::filesystem::path& folder) {
    const format::Image image = format::parse_image(text_of(folder / format::image_description));
    const std::string source = text_of(folder / format::image_source);
    const std::filesystem::path text = folder / "report.txt", page = folder / "report.html";
    // An earlier report must not outlive an image that cannot be read.
    for (const std::filesystem::path& file : {text, page}) {
        system::check_replaceable(file);
        std::filesystem::remove(file);
    }
    const Document document =
        Reporter(image, frontend::hardware_of(folder / format::image_source, source), source).document();
    system::write_files({{text, as_text(document)}, {page, as_html(document)}});
}

}  // namespace cu2cl::hardware
