#include "core/modules/build_log.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {
namespace {

constexpr std::size_t most_lines = 3;
constexpr std::size_t most_kernels = 3;

std::vector<std::string> lines_of(std::string_view text) {
    std::istringstream stream{std::string(text)};
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

/// Drivers name the file as they like, but all write NAME:LINE:COLUMN: and the word "error".
std::set<std::size_t> error_lines(std::string_view log) {
    std::set<std::size_t> numbers;
    for (const std::string& line : lines_of(log)) {
        if (line.find("error") == std::string::npos || numbers.size() == most_lines) continue;
        for (std::size_t at = line.find(':'); at != std::string::npos; at = line.find(':', at + 1)) {
            std::istringstream place(line.substr(at + 1));
            std::size_t number = 0;
            std::size_t column = 0;
            if (!(place >> number) || place.get() != ':' || !(place >> column) || place.get() != ':') continue;
            if (!std::string_view(line).substr(0, at).ends_with(".h")) numbers.insert(number);
            break;
        }
    }
    return numbers;
}

/// A definition at file scope.
struct Function {
    std::string name;
    std::size_t last_line = 0;
    std::set<std::string> words;
};

/// In order, with all that stands before each counted as its own. What is no function has no name.
std::vector<Function> functions_in(const std::vector<std::string>& lines) {
    std::vector<Function> functions(1);
    int depth = 0;
    for (std::size_t number = 1; number <= lines.size(); ++number) {
        const std::string line = lines[number - 1].substr(0, lines[number - 1].find("//"));
        if (trim(line).starts_with('#')) continue;
        std::string word;
        bool quoted = false;
        for (const char c : line + ' ') {
            quoted = quoted != (c == '"');
            if (quoted) continue;
            if (is_word_character(c)) {
                word += c;
                continue;
            }
            Function& function = functions.back();
            if (depth == 0 && c == '(' && !word.empty() && word != "__attribute__") function.name = word;
            function.words.insert(std::exchange(word, {}));
            if (c == '(' || c == '{') ++depth;
            if (c == ')' || c == '}') --depth;
            if (depth != 0 || (c != '}' && c != ';')) continue;
            function.last_line = number;
            functions.emplace_back();
        }
    }
    functions.back().last_line = lines.size();
    return functions;
}

/// The kernels that are, or call, the function around a line.
std::string kernels_at(std::size_t line, const std::vector<Function>& functions, const Manifest& manifest) {
    auto function = std::ranges::find_if(functions, [&](const Function& f) { return f.last_line >= line; });
    if (function->name.empty()) return {};
    std::set<std::string> reaching{function->name};
    // OpenCL C has no recursion, and generated code defines a function before its callers.
    for (; function != functions.end(); ++function) {
        const auto is_called = [&](const std::string& name) { return function->words.contains(name); };
        if (!function->name.empty() && std::ranges::any_of(reaching, is_called)) reaching.insert(function->name);
    }
    std::string text;
    std::size_t count = 0;
    for (const KernelInfo& kernel : manifest.kernels) {
        if (reaching.contains(kernel.entry) && ++count <= most_kernels) text += ", " + kernel_label(kernel);
    }
    return count == 0 ? "" : ", part of" + text.substr(1) + (count > most_kernels ? " and others" : "");
}

}  // namespace

std::string trace_errors(const Form& form, std::string_view log) {
    const std::vector<std::string> lines = lines_of(form.source);
    const std::vector<Function> functions = functions_in(lines);
    std::string text;
    for (const std::size_t number : error_lines(log)) {
        if (number == 0 || number > lines.size()) continue;
        text += "\nLine " + std::to_string(number) + " of the .cl file" + kernels_at(number, functions, form.manifest);
        text.append(", is:\n    ").append(trim(lines[number - 1]));
    }
    return text;
}

}  // namespace cu2cl::runtime
