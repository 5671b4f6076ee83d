#include "hardware/image_text.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace cu2cl::hardware {
namespace {

bool is_blank(char c) { return std::string_view(" \t\r\n").find(c) != std::string_view::npos; }

std::string squeezed(std::string code) {
    std::erase_if(code, is_blank);
    return code;
}

}  // namespace

ImageText::ImageText(std::string source) : source_(std::move(source)) {
    for (std::size_t at = 0; at < source_.size(); ++at) {
        if (source_[at] == '\n') line_starts_.push_back(at + 1);
        if (is_blank(source_[at])) continue;
        code_ += source_[at];
        offsets_.push_back(at);
    }
}

std::string_view ImageText::line(unsigned number) const {
    if (number == 0 || number > line_starts_.size()) return {};
    const std::string_view rest = std::string_view(source_).substr(line_starts_[number - 1]);
    return rest.substr(0, rest.find('\n'));
}

std::size_t ImageText::position_of(frontend::TextPlace place) const {
    if (place.line == 0 || place.line > line_starts_.size()) return code_.size();
    const std::size_t offset = line_starts_[place.line - 1] + std::max(place.column, 1U) - 1;
    return static_cast<std::size_t>(std::ranges::lower_bound(offsets_, offset) - offsets_.begin());
}

std::vector<std::size_t> ImageText::find_all(const std::string& wanted, std::size_t first, std::size_t end) const {
    std::vector<std::size_t> found;
    const std::string_view window = std::string_view(code_).substr(0, end + wanted.size() - 1);
    for (std::size_t at = window.find(wanted, first); at < window.size(); at = window.find(wanted, at + 1)) {
        const bool begins = offsets_[at] == 0 || !is_word_character(source_[offsets_[at] - 1]);
        const bool ends =
            wanted.ends_with(')') || std::string_view(";,)]").find(code_[at + wanted.size()]) != std::string_view::npos;
        if (begins && ends) found.push_back(at);
    }
    return found;
}

CudaLines ImageText::lines_of(const std::string& code, std::size_t position, const frontend::KernelHardware& kernel,
                              const Origins& origins) const {
    std::vector<CudaLines::value_type> lines;
    for (const format::CodeOrigin& origin : origins) {
        if (squeezed(origin.code) == code) lines.emplace_back(origin.file, origin.line);
    }
    // If all are still in the kernel itself, their order tells.
    const std::vector<std::size_t> copies =
        find_all(code, position_of({kernel.first_line, 1}), position_of({kernel.last_line + 1, 1}));
    const auto own = std::ranges::find(copies, position);
    if (copies.size() == lines.size() && own != copies.end()) return {lines[own - copies.begin()]};
    return {lines.begin(), lines.end()};
}

CudaLines ImageText::cuda_lines(const frontend::CallTrace& trace, const frontend::KernelHardware& kernel,
                                const Origins& origins) const {
    for (const frontend::TextPlace place : trace) {
        const std::size_t position = position_of(place);
        std::string shortest;
        std::size_t start = 0;
        for (const format::CodeOrigin& origin : origins) {
            const std::string code = squeezed(origin.code);
            if (code.empty() || (!shortest.empty() && code.size() >= shortest.size())) continue;
            for (const std::size_t at :
                 find_all(code, position + 1 - std::min(code.size(), position + 1), position + 1)) {
                shortest = code;
                start = at;
            }
        }
        if (!shortest.empty()) return lines_of(shortest, start, kernel, origins);
    }
    return {};
}

CudaLines ImageText::assignments(const frontend::Dependence& dependence, const frontend::KernelHardware& kernel,
                                 const Origins& origins) const {
    CudaLines lines;
    for (const format::CodeOrigin& origin : origins) {
        if (dependence.loop.empty() || !origin.code.starts_with(dependence.variable + " = ")) continue;
        const std::string code = squeezed(origin.code);
        for (const std::size_t at :
             find_all(code, position_of(dependence.loop[0]), position_of({dependence.last_line + 1, 1})))
            lines.merge(lines_of(code, at, kernel, origins));
    }
    return lines;
}

std::string ImageText::loop_at(frontend::TextPlace place) const {
    const std::string_view whole = line(place.line);
    const std::string_view text = whole.substr(std::min<std::size_t>(std::max(place.column, 1U) - 1, whole.size()));
    const std::vector<std::string> words = words_in(text.substr(0, text.find_first_of("=;")));
    if (words.empty()) return "loop";
    if (words[0] == "for" && words.size() > 1) return "for (" + words.back() + ")";
    return words[0] == "for" || words[0] == "while" || words[0] == "do" ? words[0] : "loop";
}

std::string ImageText::ivdep_above(unsigned number, const std::string& array) const {
    while (trim(line(--number)).starts_with('#')) {
        const std::vector<std::string> words = words_in(line(number));
        const auto clause = std::ranges::find(words, "array");
        const bool covers = clause == words.end() || std::find(clause + 1, words.end(), array) != words.end();
        if (words.size() > 1 && words[1] == "ivdep" && covers) return std::string(trim(line(number)));
    }
    return {};
}

}  // namespace cu2cl::hardware
