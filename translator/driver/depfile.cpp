#include "driver/depfile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace cu2cl::driver {
namespace fs = std::filesystem;
namespace {

bool is_own_rule(const std::string& text) {
    const std::vector<std::string> lines = split(text, '\n');
    const auto is_indented = [](const std::string& line) { return line.starts_with("  "); };
    const auto is_continued = [](const std::string& line) { return line.ends_with(" \\"); };
    return lines.size() > 1 && lines[0].ends_with(": \\") && std::all_of(lines.begin() + 1, lines.end(), is_indented) &&
           std::all_of(lines.begin(), lines.end() - 1, is_continued);
}

std::string checked_name(const fs::path& path, const char* forbidden) {
    const std::size_t at = path.string().find_first_of(forbidden);
    if (at == std::string::npos) return path;
    throw UsageError(fmt::format("a depfile cannot name {}: Make and Ninja have no common spelling for its '{}'",
                                 string_literal(path.string()), path.string()[at]));
}

}  // namespace

void check_is_depfile(const fs::path& path) {
    const std::string text = read_file(path).value_or("");
    if (path.extension() == ".cu" || (!text.empty() && !is_own_rule(text))) {
        throw UsageError(
            fmt::format("'{}' is not a depfile that cu2cl wrote; --depfile takes the file to write", path.string()));
    }
    check_replaceable(path);
}

std::string depfile_text(const fs::path& target, const std::vector<fs::path>& inputs) {
    std::vector<std::string> names;
    for (const fs::path& input : inputs) {
        const fs::path nearby = input.lexically_relative(fs::current_path());
        const bool is_nearby = target.is_relative() && !nearby.empty() && *nearby.begin() != "..";
        names.push_back(checked_name(is_nearby ? nearby : input, ";|\t\n"));
    }
    // CMake, which gives absolute paths, reads the rule itself and writes it again for Make.
    return make_rule(checked_name(target.lexically_normal(), target.is_relative() ? ";|\t\n%=" : ";|\t\n"), names);
}

}  // namespace cu2cl::driver
