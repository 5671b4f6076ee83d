#include "writers/opencl/code_writer.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace cu2cl::writers {
namespace {

constexpr std::size_t max_width = 120;
constexpr std::size_t indent_width = 4;

struct Break {
    /// Of the space that becomes a line break.
    std::size_t position;
    /// Lower is better: outside brackets, and after a comma or a weak operator.
    std::size_t cost;
    /// The innermost open bracket, or npos.
    std::size_t bracket;
};

std::vector<Break> possible_breaks(const std::string& code) {
    std::vector<Break> breaks;
    std::vector<std::size_t> open;
    char quote = '\0';
    for (std::size_t i = 1; i < code.size(); ++i) {
        const char c = code[i];
        if (quote != '\0') {
            if (c == '\\') ++i;
            if (c == quote) quote = '\0';
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else if (c == '(' || c == '[' || (c == '{' && i + 1 < code.size())) {
            open.push_back(i);
        } else if ((c == ')' || c == ']' || c == '}') && !open.empty()) {
            open.pop_back();
        } else if (c == ' ') {
            const std::string_view word = std::string_view(code).substr(0, i).substr(code.rfind(' ', i - 1) + 1);
            static const std::vector<std::string> operators = split("|| && ? : | ^ & + - * / =");
            const auto strength = static_cast<std::size_t>(std::ranges::find(operators, word) - operators.begin());
            const bool ends_item = word.ends_with(',') || word.ends_with(';');
            if (!ends_item && strength == operators.size()) continue;
            const std::size_t rank = ends_item ? 0 : 1 + (word == "-" ? strength - 1 : strength);
            breaks.push_back({i, 16 * open.size() + rank, open.empty() ? std::string::npos : open.back()});
        }
    }
    return breaks;
}

/// The comment, spelt so that OpenCL C ends it where C++ did. C has trigraphs, and a driver's source ends at a zero.
std::string inert(const std::string& comment) {
    std::string text = replace_all(comment, "?\?/", "?? /");
    std::ranges::replace_if(text, [](char c) { return c == '\0' || c == '\r' || c == '\f' || c == '\v'; }, ' ');
    std::vector<std::string> lines;
    for (const auto range : std::views::split(text, '\n')) {
        std::string& line = lines.emplace_back(range.begin(), range.end());
        line.erase(line.find_last_not_of(" \t\\") + 1);
    }
    text = join(lines, "\n");
    if (text.starts_with("/*") && text.find("*/", 2) == text.size() - 2) return text;
    for (std::string& line : lines) {
        if (!line.starts_with("//")) line.insert(0, "// ");
    }
    return join(lines, "\n");
}

}  // namespace

void CodeWriter::line(const std::string& code, const std::string& trailing_comment) {
    const std::size_t margin = indent_width * depth_;
    if (margin + code.size() <= max_width) return unbroken_line(code, trailing_comment);

    const std::vector<Break> breaks = possible_breaks(code);
    // The column at which each character so far was printed, so that later lines can align with its bracket.
    std::vector<std::size_t> columns;
    std::string out;
    std::size_t start = 0;
    std::size_t column = margin;
    for (auto next = breaks.begin(); column + code.size() - start > max_width && next != breaks.end();) {
        auto best = next;
        for (auto candidate = next; candidate != breaks.end() && column + candidate->position - start <= max_width;
             ++candidate) {
            const bool is_too_early = column + best->position - start < max_width / 3;
            if (candidate->cost <= best->cost || is_too_early) best = candidate;
        }
        for (std::size_t i = start; i <= best->position; ++i) columns.push_back(column + i - start);
        const bool aligns = best->bracket != std::string::npos && columns[best->bracket] < max_width / 2;
        column = aligns ? columns[best->bracket] + 1 : margin + 2 * indent_width;
        out += code.substr(start, best->position - start) + "\n" + std::string(column - margin, ' ');
        start = best->position + 1;
        next = best + 1;
    }
    unbroken_line(out + code.substr(start), trailing_comment);
}

void CodeWriter::unbroken_line(const std::string& code, const std::string& trailing_comment) {
    const std::string margin(indent_width * depth_, ' ');
    const std::string whole = trailing_comment.empty() ? code : code + "  " + inert(trailing_comment);
    text_ += replace_all(margin + replace_all(whole, "\n", "\n" + margin), "\n" + margin + "\n", "\n\n") + "\n";
}

void CodeWriter::blank_line() {
    if (!text_.empty() && !text_.ends_with("\n\n") && !text_.ends_with("{\n")) text_ += '\n';
}

void CodeWriter::leading(const ir::Trivia& trivia) {
    if (trivia.blank_line_before) blank_line();
    for (const std::string& comment : trivia.leading) comment.empty() ? blank_line() : unbroken_line(inert(comment));
}

}  // namespace cu2cl::writers
